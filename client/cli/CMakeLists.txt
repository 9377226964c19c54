find_package(CLI11 REQUIRED)

rigcast_program(rigcast rigcast::client rigcast::model rigcast::files rigcast::table CLI11::CLI11)
set_source_files_properties(main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
                            COMPILE_DEFINITIONS RIGCAST_VERSION="${PROJECT_VERSION}")
# The program waits for the server, so optimising it further only costs build time.
target_compile_options(rigcast PRIVATE $<$<NOT:$<CONFIG:Sanitize>>:-O1>)
