rigcast_add_subdirectories(.)
rigcast_library(ik PUBLIC rigcast::kinematics rigcast::arm)
target_compile_options(rigcast-lib-ik PRIVATE $<$<CONFIG:Release>:-O3>)
