rigcast_program(bench-cluster rigcast::traffic)
add_dependencies(bench-cluster bench-service rigcast-server)
