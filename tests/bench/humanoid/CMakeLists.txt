rigcast_program(bench-humanoid rigcast::bench rigcast::formats rigcast::humanoid rigcast::support)
