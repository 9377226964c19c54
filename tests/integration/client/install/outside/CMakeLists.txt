# Someone else's project, which knows rigcast only as it is installed.
cmake_minimum_required(VERSION 3.25)
project(outside CXX)

find_package(rigcast 0.1 REQUIRED)
find_package(GTest REQUIRED)

add_executable(arm_test arm_test.cpp)
target_link_libraries(arm_test PRIVATE rigcast::testing GTest::gtest_main)
target_compile_definitions(arm_test PRIVATE EXAMPLES="${rigcast_EXAMPLES_DIR}")

# The .proto files must be whole enough to make stubs for another language.
file(GLOB protos ${rigcast_PROTO_DIR}/rigcast/v1/*.proto)
add_custom_target(descriptors ALL protobuf::protoc -I${rigcast_PROTO_DIR} -oapi.pb ${protos}
                  VERBATIM)
