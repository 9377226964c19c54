rigcast_library(pinning PUBLIC rigcast::animation PRIVATE rigcast::ik)
