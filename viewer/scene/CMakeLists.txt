rigcast_library(scene PUBLIC rigcast::kinematics rigcast::surfaces)
