rigcast_program(bench-service rigcast::traffic)
add_dependencies(bench-service rigcast-server)
