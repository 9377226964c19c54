if(NOT RIGCAST_FUZZ)
  # Compiled with the tests, so that the targets keep up with the code.
  add_library(fuzz-targets OBJECT bvh_fuzzer.cpp rig_fuzzer.cpp)
  set_target_properties(fuzz-targets PROPERTIES UNITY_BUILD OFF)
  target_compile_options(fuzz-targets PRIVATE ${RIGCAST_WARNINGS} -O0)
  target_link_libraries(fuzz-targets PRIVATE rigcast::formats-internals)
  return()
endif()

# The BVH reader is taken file by file, which spares instrumenting protobuf and the other formats.
set(bvh_reader bvh/read.cpp bvh/parser.cpp reading/sources.cpp reading/text.cpp
               reading/unique_names.cpp)
list(TRANSFORM bvh_reader PREPEND ${PROJECT_SOURCE_DIR}/common/formats/)
add_executable(fuzz-bvh bvh_fuzzer.cpp ${bvh_reader})
target_include_directories(fuzz-bvh PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(fuzz-bvh PRIVATE rigcast::files rigcast::animation -fsanitize=fuzzer)

add_executable(fuzz-rig rig_fuzzer.cpp)
target_link_libraries(fuzz-rig PRIVATE rigcast::animation -fsanitize=fuzzer)
