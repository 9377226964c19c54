rigcast_library(arm PRIVATE rigcast::kinematics rigcast::simd)
rigcast_simd_sources(kernel.cpp)
