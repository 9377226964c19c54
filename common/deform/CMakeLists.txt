rigcast_library(deform PUBLIC rigcast::kinematics rigcast::mesh_ik PRIVATE rigcast::surfaces)
