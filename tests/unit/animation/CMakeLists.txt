rigcast_test(animation rigcast::animation)
