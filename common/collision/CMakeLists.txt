pkg_check_modules(QHULL REQUIRED IMPORTED_TARGET qhull_r)
rigcast_library(collision PUBLIC rigcast::kinematics rigcast::simd PRIVATE rigcast::animation PkgConfig::QHULL)
rigcast_simd_sources(kernels.cpp)
# Qhull's header defines short macros.
set_source_files_properties(geometry/hull.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_compile_options(rigcast-lib-collision PRIVATE $<$<CONFIG:Release>:-O3>)
