rigcast_library(batch_fk PUBLIC rigcast::simd PRIVATE rigcast::kinematics)
rigcast_simd_sources(kernel.cpp)
