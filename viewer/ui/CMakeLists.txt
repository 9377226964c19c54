find_package(glfw3 3.3 REQUIRED)
pkg_check_modules(IMGUI REQUIRED IMPORTED_TARGET GLOBAL imgui)

rigcast_library(ui PUBLIC rigcast::render PkgConfig::IMGUI PRIVATE glfw ${CMAKE_DL_LIBS})
