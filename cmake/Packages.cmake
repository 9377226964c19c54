# Debian packages, one for each component in Install.cmake. scripts/package runs CPack.

set(CPACK_PACKAGE_CONTACT "rigcast maintainers <maintainers@rigcast.invalid>" CACHE STRING
    "The packages' Maintainer field")
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
# This finds the libraries that are linked. Those named below are opened at run time, or are data.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Left empty, so that each package's own summary is its first line.
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "")

# _rigcast_package(<component> <package> <summary> <text> [DEPENDS ...] [RECOMMENDS ...]
#                  [SUGGESTS ...])
macro(_rigcast_package component package summary text)
  cmake_parse_arguments(ARG "" "" "DEPENDS;RECOMMENDS;SUGGESTS" ${ARGN})
  string(TOUPPER CPACK_DEBIAN_${component} prefix)
  set(${prefix}_PACKAGE_NAME ${package})
  set(${prefix}_DESCRIPTION "${summary}\n${text}")
  foreach(relation DEPENDS RECOMMENDS SUGGESTS)
    list(JOIN ARG_${relation} ", " ${prefix}_PACKAGE_${relation})
  endforeach()
  install(FILES deploy/debian/copyright DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/${package}
          COMPONENT ${component})
endmacro()

set(common "rigcast-common (= ${PROJECT_VERSION})")

_rigcast_package(common rigcast-common "examples, API definition and manual of rigcast"
                 "The example rigs, the .proto files of the gRPC API, and the manual.")
set(CPACK_DEBIAN_COMMON_PACKAGE_ARCHITECTURE all)

_rigcast_package(server rigcast-server "gRPC server for articulated rigs, with FK and IK"
                 "Keeps robots and characters, solves their kinematics and streams poses."
                 DEPENDS ${common} RECOMMENDS rigcast-cli)
set(CPACK_DEBIAN_SERVER_PACKAGE_CONTROL_EXTRA ${PROJECT_SOURCE_DIR}/deploy/debian/postinst
    ${PROJECT_SOURCE_DIR}/deploy/debian/prerm)

_rigcast_package(cli rigcast-cli "command-line client of rigcast"
                 "Loads, poses, animates and exports the rigs on a rigcast server."
                 DEPENDS ${common} RECOMMENDS ca-certificates SUGGESTS bash-completion)

if(RIGCAST_VIEWER)
  _rigcast_package(viewer rigcast-viewer "OpenGL viewer of rigcast"
                   "Shows the rigs on a rigcast server live, and takes screenshots and videos."
                   DEPENDS ${common} fonts-dejavu-core libgl1 libgl1-mesa-dri libegl-mesa0
                   RECOMMENDS rigcast-server ca-certificates SUGGESTS ffmpeg)
endif()

# gRPC's CMake package refuses to load without its protoc plugins.
_rigcast_package(dev librigcast-dev "C++ client library of rigcast"
                 "Static libraries, headers, a CMake package and a GoogleTest fixture."
                 DEPENDS ${common} libfmt-dev libgrpc++-dev libssl-dev protobuf-compiler-grpc
                         "libprotobuf-dev (>= ${Protobuf_VERSION})"
                 RECOMMENDS rigcast-server libgtest-dev)
set(CPACK_DEBIAN_DEV_PACKAGE_SECTION libdevel)

include(CPack)
