rigcast_program(bench-motion rigcast::bench rigcast::ik)
