rigcast_library(wire_pins PUBLIC rigcast::pinning rigcast::wire)
