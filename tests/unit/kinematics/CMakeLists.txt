rigcast_test(kinematics rigcast::kinematics rigcast::wire)
