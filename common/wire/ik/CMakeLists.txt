rigcast_library(wire_ik PUBLIC rigcast::ik rigcast::style rigcast::wire rigcast::wire_collision)
