# Language level, warnings and build speed.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
# The numeric kernels ask for -O3 themselves; elsewhere it only costs build time.
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
# For scripts/sanitize. Optimising instrumented code takes longer than it saves the tests.
set(CMAKE_CXX_FLAGS_SANITIZE "-O0 -g1")

# Most of a file's compile and lint time goes to Eigen, gRPC and GoogleTest headers, so files are
# compiled in groups. Names in anonymous namespaces must therefore be unique within a target.
option(CMAKE_UNITY_BUILD "Compile each target's files in groups" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 30)
option(RIGCAST_GROUP_BY_FOLDER "Use smaller groups: slower from cold, quicker after an edit" OFF)

find_program(RIGCAST_CCACHE ccache)
if(RIGCAST_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # Relative paths let every checkout share one cache.
  set(CMAKE_CXX_COMPILER_LAUNCHER
      ${CMAKE_COMMAND} -E env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} ${RIGCAST_CCACHE})
endif()

find_program(RIGCAST_MOLD mold)
if(RIGCAST_MOLD)
  add_link_options(-fuse-ld=mold)
endif()

if(RIGCAST_SANITIZE)
  add_compile_options(-fsanitize=${RIGCAST_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${RIGCAST_SANITIZE})
  if(RIGCAST_SANITIZE MATCHES "thread")
    # This macro adds members to protobuf's map fields, which then no longer match the installed
    # library. libstdc++ must still be told, or its shared_ptr is reported as racing.
    add_compile_options(-U__SANITIZE_THREAD__ -D_GLIBCXX_TSAN=1)
  endif()
endif()

# Designated initialisers leave out members on purpose, so that warning is off.
set(RIGCAST_WARNINGS -Wall -Wextra -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # After inlining, g++ 12 reports these falsely inside Eigen's packet code and std::string.
  list(APPEND RIGCAST_WARNINGS -Wno-maybe-uninitialized -Wno-array-bounds -Wno-restrict
       -Wno-stringop-overread -Wno-stringop-overflow)
endif()
if(RIGCAST_WERROR)
  list(APPEND RIGCAST_WARNINGS -Werror)
endif()
