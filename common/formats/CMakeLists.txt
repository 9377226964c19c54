find_package(assimp REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(TinyGLTF REQUIRED)
pkg_check_modules(QHULL REQUIRED IMPORTED_TARGET qhull_r)
pkg_check_modules(TINYOBJ REQUIRED IMPORTED_TARGET tinyobjloader)
pkg_check_modules(TINYXML2 REQUIRED IMPORTED_TARGET tinyxml2)

# TinyGLTF must come before Assimp: Draco, which Assimp brings, exports the same symbols from an
# older tinygltf whose classes are laid out otherwise.
rigcast_library(formats HEADERS *.h PUBLIC rigcast::files rigcast::kinematics rigcast::mesh
                rigcast::wire
                PRIVATE rigcast::animation rigcast::collision rigcast::surfaces rigcast::table
                        TinyGLTF::TinyGLTF assimp::assimp nlohmann_json::nlohmann_json
                        PkgConfig::QHULL PkgConfig::TINYOBJ PkgConfig::TINYXML2)
# Qhull's header defines short macros.
set_source_files_properties(mjcf/geoms/hull.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
