# A target is a folder with a CMakeLists.txt, together with its subfolders that have none.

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

# The files of this folder's target that match a pattern, as paths from the project's root.
function(_rigcast_own_files result pattern)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${pattern})
  file(GLOB_RECURSE nested RELATIVE ${PROJECT_SOURCE_DIR} CMakeLists.txt)
  cmake_path(RELATIVE_PATH CMAKE_CURRENT_LIST_FILE BASE_DIRECTORY ${PROJECT_SOURCE_DIR}
             OUTPUT_VARIABLE own)
  list(REMOVE_ITEM nested ${own})
  foreach(list IN LISTS nested)
    cmake_path(GET list PARENT_PATH folder)
    list(FILTER files EXCLUDE REGEX "^${folder}/")
  endforeach()
  set(${result} ${files} PARENT_SCOPE)
endfunction()

# Gives a target an include root that holds links to these files and to nothing else. That is what
# makes a header fail to resolve unless its library is linked and offers it.
function(_rigcast_include_root target scope)
  set(root ${PROJECT_BINARY_DIR}/include/${target}-${scope})
  file(REMOVE_RECURSE ${root})
  file(MAKE_DIRECTORY ${root})
  foreach(file IN LISTS ARGN)
    cmake_path(GET file PARENT_PATH folder)
    file(MAKE_DIRECTORY ${root}/${folder})
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${file} ${root}/${file} SYMBOLIC)
  endforeach()
  target_include_directories(${target} ${scope} $<BUILD_INTERFACE:${root}>)
endfunction()

function(_rigcast_group_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS ARGN)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
    string(MAKE_C_IDENTIFIER ${folder} group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# Adds the target's .cpp files, and lets them include its headers. The kernels, which include
# themselves once for each instruction set, count as headers too.
function(_rigcast_add_sources target)
  _rigcast_own_files(sources *.cpp)
  _rigcast_own_files(headers *.h)
  set(kernels ${sources})
  list(FILTER kernels INCLUDE REGEX "/kernels?\\.cpp$")
  _rigcast_include_root(${target} PRIVATE ${headers} ${kernels})
  list(TRANSFORM sources PREPEND ${PROJECT_SOURCE_DIR}/)
  target_sources(${target} PRIVATE ${sources})
  if(RIGCAST_GROUP_BY_FOLDER)
    _rigcast_group_by_folder(${target} ${sources})
  endif()
  target_compile_options(${target} PRIVATE ${RIGCAST_WARNINGS})
endfunction()

# rigcast_library(<name> [HEADERS <pattern>...] [PUBLIC <library>...] [PRIVATE <library>...])
# makes rigcast::<name>. Those who link it may include the HEADERS, by default all that it has.
# Its own tests link rigcast::<name>-internals, which offers the rest.
function(rigcast_library name)
  cmake_parse_arguments(ARG "" "" "HEADERS;PUBLIC;PRIVATE" ${ARGN})
  set(target rigcast-lib-${name})
  _rigcast_own_files(sources *.cpp)
  _rigcast_own_files(offered *.h)
  if(sources)
    add_library(${target} STATIC)
    set_target_properties(${target} PROPERTIES OUTPUT_NAME rigcast-${name})
    _rigcast_add_sources(${target})
    target_link_libraries(${target} PUBLIC ${ARG_PUBLIC} PRIVATE ${ARG_PRIVATE})
  else()
    add_library(${target} INTERFACE)
    target_link_libraries(${target} INTERFACE ${ARG_PUBLIC})
  endif()
  add_library(rigcast::${name} ALIAS ${target})
  if(ARG_HEADERS)
    add_library(${target}-internals INTERFACE)
    add_library(rigcast::${name}-internals ALIAS ${target}-internals)
    target_link_libraries(${target}-internals INTERFACE ${target} ${ARG_PRIVATE})
    _rigcast_include_root(${target}-internals INTERFACE ${offered})
    file(GLOB offered CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${ARG_HEADERS})
  endif()
  _rigcast_include_root(${target} INTERFACE ${offered})
endfunction()

# rigcast_program(<program> <library>...) makes bin/<program>.
function(rigcast_program program)
  add_executable(${program})
  _rigcast_add_sources(${program})
  target_link_libraries(${program} PRIVATE ${ARGN})
endfunction()

# rigcast_test(<name> <library>...) makes tests/test-<name>, its cases labelled <name> in CTest.
function(rigcast_test name)
  rigcast_program(test-${name} rigcast::support GTest::gmock_main ${ARGN})
  set_target_properties(test-${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  # Optimising test bodies takes longer than running them.
  target_compile_options(test-${name} PRIVATE -O0)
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
