rigcast_program(bench-style rigcast::bench rigcast::ik rigcast::style rigcast::animation rigcast::support)
