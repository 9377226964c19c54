rigcast_add_subdirectories(.)
rigcast_library(ik PUBLIC rigcast::kinematics rigcast::arm rigcast::simd rigcast::style)
rigcast_simd_sources(kernels.cpp)
target_compile_options(rigcast-lib-ik PRIVATE $<$<CONFIG:Release>:-O3>)
