rigcast_library(files PRIVATE rigcast::model)

# Relative, so that an installation can be moved. The build folder is laid out likewise.
file(RELATIVE_PATH data_from_programs ${CMAKE_INSTALL_FULL_BINDIR}
     ${CMAKE_INSTALL_FULL_DATADIR}/rigcast)
set_source_files_properties(examples.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
                            COMPILE_DEFINITIONS RIGCAST_DATA_FROM_PROGRAMS="${data_from_programs}")
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/rigcast)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/examples ${PROJECT_BINARY_DIR}/share/rigcast/examples
     SYMBOLIC)
