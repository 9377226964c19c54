rigcast_library(launch PUBLIC rigcast::client PRIVATE rigcast::base rigcast::files)
