rigcast_library(traffic PUBLIC rigcast::bench rigcast::harness)
