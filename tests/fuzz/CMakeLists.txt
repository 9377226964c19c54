# Each NAME_fuzzer.cpp is a target, fuzz-NAME.
file(GLOB fuzzers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_fuzzer.cpp)

if(NOT RIGCAST_FUZZ)
  # Compiled with the tests, so that the targets keep up with the code.
  add_library(fuzz-targets OBJECT ${fuzzers})
  set_target_properties(fuzz-targets PROPERTIES UNITY_BUILD OFF)
  target_compile_options(fuzz-targets PRIVATE ${RIGCAST_WARNINGS} -O0)
  target_link_libraries(fuzz-targets PRIVATE rigcast::formats-internals)
  return()
endif()

foreach(source IN LISTS fuzzers)
  string(REGEX REPLACE "_fuzzer\\.cpp$" "" name ${source})
  add_executable(fuzz-${name} ${source})
  target_link_libraries(fuzz-${name} PRIVATE rigcast::formats-internals -fsanitize=fuzzer)
endforeach()
