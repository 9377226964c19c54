rigcast_add_subdirectories(.)
rigcast_library(humanoid HEADERS anatomy.h body_pose.h foot_lock.h mirror.h planting.h poser.h retarget.h twins.h
                PUBLIC rigcast::animation rigcast::body rigcast::ik)
