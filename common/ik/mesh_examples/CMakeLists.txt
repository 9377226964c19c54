rigcast_library(mesh_examples PUBLIC rigcast::mesh_ik rigcast::kinematics PRIVATE rigcast::animation)
