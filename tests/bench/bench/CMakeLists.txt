rigcast_library(bench PUBLIC rigcast::kinematics rigcast::simd PRIVATE rigcast::formats
                rigcast::support)
