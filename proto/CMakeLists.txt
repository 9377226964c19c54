# rigcast::messages holds every message, rigcast::services the gRPC stubs of the *_service.proto
# files. rigcast/v1 is the public API; rigcast/internal is what the server stores and pipes.

set(generated ${PROJECT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})
file(GLOB_RECURSE protos CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.proto)

add_library(rigcast-messages STATIC)
add_library(rigcast-services STATIC)
add_library(rigcast::messages ALIAS rigcast-messages)
add_library(rigcast::services ALIAS rigcast-services)

foreach(proto IN LISTS protos)
  string(REGEX REPLACE "\\.proto$" "" stem ${generated}/${proto})
  set(protoc protobuf::protoc -I${CMAKE_CURRENT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/${proto})
  add_custom_command(OUTPUT ${stem}.pb.cc ${stem}.pb.h DEPENDS ${proto}
                     COMMAND ${protoc} --cpp_out=${generated})
  target_sources(rigcast-messages PRIVATE ${stem}.pb.cc)
  list(APPEND headers ${stem}.pb.h)
  if(proto MATCHES "_service\\.proto$")
    add_custom_command(
      OUTPUT ${stem}.grpc.pb.cc ${stem}.grpc.pb.h DEPENDS ${proto}
      COMMAND ${protoc} --grpc_out=${generated}
              --plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin>)
    target_sources(rigcast-services PRIVATE ${stem}.grpc.pb.cc)
    list(APPEND headers ${stem}.grpc.pb.h)
  endif()
endforeach()

# All generated code and nothing else, which is what linting needs.
add_custom_target(rigcast-generated DEPENDS ${headers})

# Generated files repeat their static names, so they cannot be compiled in groups.
set_target_properties(rigcast-messages PROPERTIES UNITY_BUILD OFF)
target_compile_options(rigcast-messages PRIVATE $<$<NOT:$<CONFIG:Sanitize>>:-O1>)
target_compile_options(rigcast-services PRIVATE $<$<NOT:$<CONFIG:Sanitize>>:-O1>)
target_include_directories(rigcast-messages SYSTEM PUBLIC $<BUILD_INTERFACE:${generated}>)
target_link_libraries(rigcast-messages PUBLIC protobuf::libprotobuf)
target_link_libraries(rigcast-services PUBLIC rigcast-messages gRPC::grpc++)
