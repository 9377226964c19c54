find_package(CLI11 REQUIRED)
find_library(RIGCAST_LIBCSV csv REQUIRED)

rigcast_program(rigcast rigcast::client rigcast::model CLI11::CLI11 ${RIGCAST_LIBCSV})
set_source_files_properties(main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
                            COMPILE_DEFINITIONS RIGCAST_VERSION="${PROJECT_VERSION}")
# The program waits for the server, so optimising it further only costs build time.
target_compile_options(rigcast PRIVATE -O1)
