rigcast_library(planning PUBLIC rigcast::collision rigcast::ik rigcast::kinematics)
