rigcast_library(kinematics PUBLIC rigcast::model)
