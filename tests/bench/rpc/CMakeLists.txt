rigcast_program(bench-rpc rigcast::harness rigcast::workload)
add_dependencies(bench-rpc rigcast-server)
