rigcast_library(kinematics PUBLIC rigcast::model)
rigcast_add_subdirectories(.)
