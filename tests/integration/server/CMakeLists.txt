rigcast_test(server rigcast::api rigcast::harness rigcast::importer rigcast::web_client)
add_dependencies(test-server rigcast rigcast-server)

# The API is read from the .proto files, since a service that this test does not link would be
# missing from its compiled-in descriptors.
target_compile_definitions(test-server PRIVATE RIGCAST_PROTOC="${Protobuf_PROTOC_EXECUTABLE}")
target_compile_definitions(test-server PRIVATE RIGCAST_HAS_PAGE=$<BOOL:${RIGCAST_WEB}>)
