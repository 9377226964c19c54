rigcast_library(style PUBLIC rigcast::kinematics)
target_compile_options(rigcast-lib-style PRIVATE $<$<CONFIG:Release>:-O3>)
