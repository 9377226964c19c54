rigcast_test(cli rigcast::harness)
