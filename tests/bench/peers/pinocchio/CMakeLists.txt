# Shared, with its symbols hidden: -march=native changes Eigen's alignment, so the linker must not
# merge its inline functions with ours.
add_library(rigcast-pinocchio-loop SHARED loop.cpp)
target_include_directories(rigcast-pinocchio-loop SYSTEM PRIVATE ${RIGCAST_PINOCCHIO}/include)
target_include_directories(rigcast-pinocchio-loop PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(rigcast-pinocchio-loop PRIVATE Eigen3::Eigen)
target_compile_definitions(rigcast-pinocchio-loop PRIVATE NDEBUG BOOST_MPL_LIMIT_LIST_SIZE=30
                                                   BOOST_MPL_LIMIT_VECTOR_SIZE=30)
# With AVX-512, g++ 12 warns for thousands of lines about Eigen inlined into Pinocchio.
target_compile_options(rigcast-pinocchio-loop PRIVATE -w -O3 -march=native -fvisibility=hidden
                                               -fvisibility-inlines-hidden)
