rigcast_library(posing PUBLIC rigcast::body rigcast::scene rigcast::wire_mesh PRIVATE rigcast::grab)
