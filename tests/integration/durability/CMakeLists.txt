rigcast_test(durability rigcast::harness)
add_dependencies(test-durability rigcast rigcast-server)
