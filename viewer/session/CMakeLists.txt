rigcast_library(session PUBLIC rigcast::mirror)
