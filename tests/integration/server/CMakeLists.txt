rigcast_test(server rigcast::harness rigcast::wire)
