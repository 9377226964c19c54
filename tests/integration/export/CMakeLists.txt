rigcast_test(export rigcast::harness)
