rigcast_test(wire rigcast::wire)
