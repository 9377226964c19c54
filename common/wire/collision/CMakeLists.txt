rigcast_library(wire_collision PUBLIC rigcast::collision rigcast::wire)
