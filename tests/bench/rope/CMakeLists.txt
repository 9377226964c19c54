rigcast_program(bench-rope rigcast::bench rigcast::ik)
