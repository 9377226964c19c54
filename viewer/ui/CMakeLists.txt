find_package(glfw3 3.3 REQUIRED)
pkg_check_modules(IMGUI REQUIRED IMPORTED_TARGET imgui)

rigcast_library(ui PUBLIC rigcast::render PRIVATE glfw PkgConfig::IMGUI ${CMAKE_DL_LIBS})
