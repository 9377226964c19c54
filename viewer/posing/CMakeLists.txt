rigcast_library(posing PUBLIC rigcast::scene rigcast::wire)
