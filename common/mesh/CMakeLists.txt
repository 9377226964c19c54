rigcast_library(mesh HEADERS *.h examples/examples.h examples/gather.h solver/solver.h
                PUBLIC rigcast::kinematics PRIVATE rigcast::animation rigcast::simd rigcast::surfaces)
rigcast_simd_sources(cholesky/kernels.cpp solver/kernels.cpp)
target_compile_options(rigcast-lib-mesh PRIVATE $<$<CONFIG:Release>:-O3>)
