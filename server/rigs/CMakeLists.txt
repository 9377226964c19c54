rigcast_library(rigs PUBLIC rigcast::animation rigcast::humanoid rigcast::wire_pins rigcast::store rigcast::wire_ik rigcast::wire_mesh
                            rigcast::wire_planning)
