rigcast_program(bench-storage rigcast::bench rigcast::harness)
add_dependencies(bench-storage rigcast-server)
