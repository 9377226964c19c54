rigcast_test(style-service rigcast::harness)
add_dependencies(test-style-service rigcast-server rigcast)
