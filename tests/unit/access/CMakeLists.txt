rigcast_test(access rigcast::access rigcast::logs)
