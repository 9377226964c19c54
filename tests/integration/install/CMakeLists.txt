rigcast_test(install rigcast::harness)
add_dependencies(test-install rigcast rigcast-server)
if(RIGCAST_VIEWER)
  add_dependencies(test-install rigcast-viewer)
endif()
target_compile_definitions(test-install PRIVATE RIGCAST_CMAKE="${CMAKE_COMMAND}"
                           RIGCAST_CXX="${CMAKE_CXX_COMPILER}"
                           RIGCAST_SANITIZE="${RIGCAST_SANITIZE}"
                           RIGCAST_VERSION="${PROJECT_VERSION}")
