rigcast_library(session PUBLIC rigcast::body rigcast::mirror rigcast::pinning
                PRIVATE rigcast::files rigcast::humanoid rigcast::wire_pins)
