rigcast_program(bench-style rigcast::bench rigcast::ik rigcast::animation rigcast::support)
