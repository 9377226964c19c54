rigcast_test(client rigcast::harness rigcast::mirror)
