rigcast_program(bench-service rigcast::bench rigcast::harness)
add_dependencies(bench-service rigcast-server)
