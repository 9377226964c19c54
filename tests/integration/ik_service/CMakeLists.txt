rigcast_test(ik-service rigcast::harness)
add_dependencies(test-ik-service rigcast-server)
