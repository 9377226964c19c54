rigcast_library(wire_mesh PUBLIC rigcast::animation rigcast::mesh rigcast::wire)
