rigcast_library(mesh_ik PUBLIC rigcast::model)
target_compile_options(rigcast-lib-mesh_ik PRIVATE $<$<CONFIG:Release>:-O3>)
