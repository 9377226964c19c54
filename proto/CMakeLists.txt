# rigcast::messages holds every message, rigcast::services the gRPC stubs of the *_service.proto
# files. rigcast/v1 is the public API; rigcast/internal is what the server stores and pipes.

set(generated ${PROJECT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})
file(GLOB_RECURSE protos CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.proto)

foreach(proto IN LISTS protos)
  string(REGEX REPLACE "\\.proto$" "" stem ${generated}/${proto})
  set(protoc protobuf::protoc -I${CMAKE_CURRENT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/${proto})
  add_custom_command(OUTPUT ${stem}.pb.cc ${stem}.pb.h DEPENDS ${proto}
                     COMMAND ${protoc} --cpp_out=${generated})
  list(APPEND messages_sources ${stem}.pb.cc)
  list(APPEND headers ${stem}.pb.h)
  if(proto MATCHES "_service\\.proto$")
    add_custom_command(
      OUTPUT ${stem}.grpc.pb.cc ${stem}.grpc.pb.h DEPENDS ${proto}
      COMMAND ${protoc} --grpc_out=${generated}
              --plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin>)
    list(APPEND services_sources ${stem}.grpc.pb.cc)
    list(APPEND headers ${stem}.grpc.pb.h)
  endif()
endforeach()

# All generated code and nothing else, which is what linting needs.
add_custom_target(rigcast-generated DEPENDS ${headers})

foreach(name messages services)
  if(RIGCAST_GENERATED_FROM)
    add_library(rigcast-${name} INTERFACE)
    add_dependencies(rigcast-${name} rigcast-generated)
    target_link_libraries(rigcast-${name}
                          INTERFACE ${RIGCAST_GENERATED_FROM}/proto/librigcast-${name}.a)
    set(scope INTERFACE)
  else()
    add_library(rigcast-${name} STATIC ${${name}_sources})
    target_compile_options(rigcast-${name} PRIVATE -O1)
    set(scope PUBLIC)
  endif()
  add_library(rigcast::${name} ALIAS rigcast-${name})
endforeach()

# The messages' files repeat their static names, so they cannot be compiled in groups.
set_target_properties(rigcast-messages PROPERTIES UNITY_BUILD OFF)
target_include_directories(rigcast-messages SYSTEM ${scope} $<BUILD_INTERFACE:${generated}>)
target_link_libraries(rigcast-messages ${scope} protobuf::libprotobuf)
target_link_libraries(rigcast-services ${scope} rigcast-messages gRPC::grpc++)
