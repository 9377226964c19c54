rigcast_library(wire_planning PUBLIC rigcast::planning rigcast::wire rigcast::wire_ik)
