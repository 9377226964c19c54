rigcast_test(client rigcast::harness rigcast::mesh_trials rigcast::mirror)
add_dependencies(test-client rigcast rigcast-server)
if(RIGCAST_VIEWER)
  add_dependencies(test-client rigcast-viewer)
endif()
target_compile_definitions(test-client PRIVATE RIGCAST_CMAKE="${CMAKE_COMMAND}"
                           RIGCAST_CXX="${CMAKE_CXX_COMPILER}"
                           RIGCAST_SANITIZE="${RIGCAST_SANITIZE}"
                           RIGCAST_VERSION="${PROJECT_VERSION}")
