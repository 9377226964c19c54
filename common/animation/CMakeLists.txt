rigcast_library(animation PUBLIC rigcast::kinematics)
rigcast_add_subdirectories(.)
