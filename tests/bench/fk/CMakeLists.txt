rigcast_program(bench-fk rigcast::batch_fk rigcast::bench rigcast::peers rigcast::support)
