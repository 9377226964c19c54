rigcast_program(bench-web rigcast::bench rigcast::harness rigcast::web_client)
add_dependencies(bench-web rigcast-server)
