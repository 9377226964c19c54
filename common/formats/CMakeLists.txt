find_package(assimp REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(TinyGLTF REQUIRED)
pkg_check_modules(TINYOBJ REQUIRED IMPORTED_TARGET tinyobjloader)
pkg_check_modules(TINYXML2 REQUIRED IMPORTED_TARGET tinyxml2)

rigcast_library(formats PUBLIC rigcast::files rigcast::kinematics PRIVATE rigcast::wire
                assimp::assimp nlohmann_json::nlohmann_json TinyGLTF::TinyGLTF PkgConfig::TINYOBJ PkgConfig::TINYXML2)
