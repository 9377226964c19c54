rigcast_program(bench-scale rigcast::bench rigcast::formats rigcast::support rigcast::wire)
