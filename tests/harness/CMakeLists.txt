rigcast_library(harness PUBLIC rigcast::client rigcast::support)
