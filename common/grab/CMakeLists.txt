rigcast_library(grab PUBLIC rigcast::body rigcast::wire)
