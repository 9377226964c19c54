rigcast_library(body HEADERS body.h bone_map.h bone_name.h recognise.h PUBLIC rigcast::kinematics
                PRIVATE rigcast::animation)
