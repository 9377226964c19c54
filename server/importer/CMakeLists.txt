rigcast_library(importer PUBLIC rigcast::formats rigcast::wire)
