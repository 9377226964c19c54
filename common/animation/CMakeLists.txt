rigcast_library(animation PUBLIC rigcast::kinematics)
