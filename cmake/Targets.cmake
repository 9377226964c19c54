# One target a folder, made from the folder's .cpp files.

# rigcast_add_subdirectories(<folder> [ONLY <name>...]) adds each child that has a CMakeLists.txt.
function(rigcast_add_subdirectories folder)
  cmake_parse_arguments(ARG "" "" "ONLY" ${ARGN})
  file(GLOB lists CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/${folder}
       ${folder}/*/CMakeLists.txt)
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH child)
    if(NOT ARG_ONLY OR child IN_LIST ARG_ONLY)
      add_subdirectory(${folder}/${child})
    endif()
  endforeach()
endfunction()

function(_rigcast_add_sources target)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  target_sources(${target} PRIVATE ${sources})
  target_compile_options(${target} PRIVATE ${RIGCAST_WARNINGS})
endfunction()

# Lets "<name>/header.h" resolve, for this target and those that link it. The include root holds a
# link to this folder alone, so including a folder that is not linked fails to compile.
function(_rigcast_expose_headers target name root_name)
  set(root ${PROJECT_BINARY_DIR}/include/${root_name})
  file(MAKE_DIRECTORY ${root})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${root}/${name} SYMBOLIC)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${root}>)
endfunction()

# rigcast_library(<name> [PUBLIC <library>...] [PRIVATE <library>...]) makes rigcast::<name>.
function(rigcast_library name)
  add_library(rigcast-lib-${name} STATIC)
  add_library(rigcast::${name} ALIAS rigcast-lib-${name})
  set_target_properties(rigcast-lib-${name} PROPERTIES OUTPUT_NAME rigcast-${name})
  _rigcast_add_sources(rigcast-lib-${name})
  _rigcast_expose_headers(rigcast-lib-${name} ${name} ${name})
  target_link_libraries(rigcast-lib-${name} ${ARGN})
endfunction()

# rigcast_program(<program> <library>...) makes bin/<program>.
function(rigcast_program program)
  add_executable(${program})
  _rigcast_add_sources(${program})
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME name)
  _rigcast_expose_headers(${program} ${name} ${program})
  target_link_libraries(${program} PRIVATE ${ARGN})
endfunction()

# rigcast_test(<name> <library>...) makes tests/test-<name>, its cases labelled <name> in CTest.
function(rigcast_test name)
  add_executable(test-${name})
  _rigcast_add_sources(test-${name})
  set_target_properties(test-${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  # Optimising test bodies further takes longer than running them.
  target_compile_options(test-${name} PRIVATE $<$<NOT:$<CONFIG:Sanitize>>:-O1>)
  target_link_libraries(test-${name} PRIVATE rigcast::support GTest::gmock_main ${ARGN})
  gtest_discover_tests(test-${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                       PROPERTIES LABELS ${name} TIMEOUT 300)
endfunction()

# rigcast_pytest(<name>) makes each of the folder's test_*.py files a test, labelled <name>.
function(rigcast_pytest name)
  # Debian's modules are for its own interpreter, which need not be the first on the PATH.
  find_program(RIGCAST_PYTHON python3 HINTS /usr/bin REQUIRED)
  file(GLOB files CONFIGURE_DEPENDS test_*.py)
  foreach(file IN LISTS files)
    cmake_path(GET file STEM stem)
    add_test(NAME ${name}.${stem} COMMAND ${RIGCAST_PYTHON} -B -m pytest -p no:cacheprovider ${file})
    set_tests_properties(
      ${name}.${stem} PROPERTIES LABELS ${name} TIMEOUT 300
      ENVIRONMENT RIGCAST_SERVER_PROGRAM=${PROJECT_BINARY_DIR}/bin/rigcast-server)
  endforeach()
endfunction()

# rigcast_simd_sources(<file>...) marks sources that include themselves for each instruction set.
function(rigcast_simd_sources)
  set_source_files_properties(${ARGN} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
                              COMPILE_OPTIONS $<IF:$<CONFIG:Sanitize>,-O1,-O3>)
endfunction()
