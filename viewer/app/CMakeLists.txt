find_package(CLI11 REQUIRED)

rigcast_program(rigcast-viewer rigcast::ui rigcast::animation rigcast::panels rigcast::launch
                rigcast::posing rigcast::files CLI11::CLI11)
target_compile_definitions(rigcast-viewer PRIVATE RIGCAST_VERSION="${PROJECT_VERSION}")
