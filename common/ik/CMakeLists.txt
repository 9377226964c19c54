rigcast_add_subdirectories(.)
rigcast_library(ik HEADERS anatomy.h answer.h problem.h solve.h goals/kind.h goals/goal.h goals/*_goal.h
                PUBLIC rigcast::collision rigcast::kinematics PRIVATE rigcast::simd rigcast::style)
rigcast_simd_sources(mechanism/kernels.cpp lanes/kernel.cpp)
target_compile_options(rigcast-lib-ik PRIVATE $<$<CONFIG:Release>:-O3>)
