rigcast_test(ik rigcast::ik rigcast::formats)
