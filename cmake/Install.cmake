# What `cmake --install` puts where. Each component is also a package; see Packages.cmake.

include(CMakePackageConfigHelpers)

set(data_dir ${CMAKE_INSTALL_DATADIR}/rigcast)
set(config_dir ${CMAKE_INSTALL_LIBDIR}/cmake/rigcast)
set(staging ${PROJECT_BINARY_DIR}/install)

function(_rigcast_install_program program component)
  install(TARGETS ${program} COMPONENT ${component})
  install(FILES deploy/completion/rigcast.bash RENAME ${program} COMPONENT ${component}
          DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
endfunction()

# _rigcast_install_headers(<folder> <header>...) installs them in rigcast/<folder>. In this tree
# they include one another as "client/...", which in someone else's could be another project's.
function(_rigcast_install_headers folder)
  foreach(header IN LISTS ARGN)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
    file(READ ${header} text)
    string(REPLACE "#include \"client/" "#include \"rigcast/client/" text "${text}")
    cmake_path(GET header FILENAME name)
    file(CONFIGURE OUTPUT ${staging}/${folder}/${name} CONTENT "@text@" @ONLY)
    install(FILES ${staging}/${folder}/${name} COMPONENT dev
            DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/rigcast/${folder})
  endforeach()
endfunction()

function(_rigcast_install_library target name)
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  install(TARGETS ${target} EXPORT rigcast-targets COMPONENT dev
          INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
endfunction()

# Programs

_rigcast_install_program(rigcast-server server)
_rigcast_install_program(rigcast cli)
if(RIGCAST_VIEWER)
  _rigcast_install_program(rigcast-viewer viewer)
endif()
install(FILES deploy/systemd/rigcast-server.service DESTINATION lib/systemd/system COMPONENT server)
install(FILES deploy/systemd/network.conf DESTINATION ${data_dir}/systemd COMPONENT server)

# Examples, the API and the manual

install(DIRECTORY examples DESTINATION ${data_dir} COMPONENT common)
install(DIRECTORY proto/rigcast/v1 DESTINATION ${data_dir}/proto/rigcast COMPONENT common)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT common)
install(FILES README.md CONTRIBUTING.md LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR}
        COMPONENT common)

# The C++ client. Each header named here is a promise, so add one only on purpose.

_rigcast_install_headers(client client/batch.h client/client.h client/drag.h client/export.h
                         client/joint_stream.h client/private_server.h client/transfer.h
                         client/watch.h)
_rigcast_install_headers(testing client/testing/server_test.h)
install(DIRECTORY ${PROJECT_BINARY_DIR}/generated/rigcast/v1 COMPONENT dev
        DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/rigcast FILES_MATCHING PATTERN *.h)

target_compile_features(rigcast-lib-client INTERFACE cxx_std_20)
_rigcast_install_library(rigcast-lib-client client)
_rigcast_install_library(rigcast-lib-testing testing)
_rigcast_install_library(rigcast-services services)
_rigcast_install_library(rigcast-messages messages)
# The client is a static library, so what it uses comes with it, without headers.
_rigcast_install_library(rigcast-lib-files internal-files)
_rigcast_install_library(rigcast-lib-model internal-model)
_rigcast_install_library(rigcast-lib-base internal-base)
install(EXPORT rigcast-targets NAMESPACE rigcast:: DESTINATION ${config_dir} COMPONENT dev)

configure_package_config_file(
  cmake/rigcast-config.cmake.in ${staging}/rigcast-config.cmake INSTALL_DESTINATION ${config_dir}
  PATH_VARS CMAKE_INSTALL_BINDIR data_dir NO_SET_AND_CHECK_MACRO NO_CHECK_REQUIRED_COMPONENTS_MACRO)
write_basic_package_version_file(${staging}/rigcast-config-version.cmake
                                 COMPATIBILITY SameMajorVersion)
install(FILES ${staging}/rigcast-config.cmake ${staging}/rigcast-config-version.cmake
        DESTINATION ${config_dir} COMPONENT dev)
