rigcast_test(cluster rigcast::api rigcast::harness rigcast::web_client)
add_dependencies(test-cluster rigcast rigcast-server)
target_compile_definitions(test-cluster PRIVATE RIGCAST_HAS_PAGE=$<BOOL:${RIGCAST_WEB}>)
