find_package(OpenGL REQUIRED COMPONENTS OpenGL EGL)
pkg_check_modules(STB REQUIRED IMPORTED_TARGET stb)
find_package(meshoptimizer REQUIRED)
find_program(RIGCAST_GLAD glad REQUIRED)

set(generated ${PROJECT_BINARY_DIR}/generated/viewer)

add_custom_command(
  OUTPUT ${generated}/src/gl.c ${generated}/include/glad/gl.h
  COMMAND ${RIGCAST_GLAD} --quiet --reproducible --api gl:core=3.3 --extensions= --out-path
          ${generated} c
  COMMENT "Generating the OpenGL loader")
add_library(rigcast-glad STATIC ${generated}/src/gl.c)
target_include_directories(rigcast-glad SYSTEM PUBLIC ${generated}/include)

# The shaders become string literals, so that the program needs no files beside it.
file(GLOB shaders CONFIGURE_DEPENDS shaders/*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${shaders})
set(entries "")
foreach(shader IN LISTS shaders)
  cmake_path(GET shader FILENAME name)
  file(READ ${shader} text)
  string(APPEND entries "{\"${name}\", R\"glsl(${text})glsl\"},\n")
endforeach()
file(CONFIGURE OUTPUT ${generated}/include/shader_sources.inc CONTENT "@entries@" @ONLY)

rigcast_library(render PUBLIC rigcast::scene rigcast-glad PRIVATE OpenGL::EGL PkgConfig::STB
                meshoptimizer::meshoptimizer)

add_custom_target(rigcast-glad-header DEPENDS ${generated}/include/glad/gl.h)
add_dependencies(rigcast-glad rigcast-glad-header)
add_dependencies(rigcast-generated rigcast-glad-header)
