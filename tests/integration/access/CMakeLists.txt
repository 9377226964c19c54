rigcast_test(guard rigcast::harness rigcast::access)
add_dependencies(test-guard rigcast rigcast-server)

# The API is read from the .proto files, since a service that this test does not link would be
# missing from its compiled-in descriptors.
target_compile_definitions(test-guard PRIVATE RIGCAST_PROTOC="${Protobuf_PROTOC_EXECUTABLE}")
