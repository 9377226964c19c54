rigcast_program(bench-methods rigcast::bench rigcast::ik rigcast::support)
