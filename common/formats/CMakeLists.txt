find_package(assimp REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(TinyGLTF REQUIRED)
pkg_check_modules(QHULL REQUIRED IMPORTED_TARGET qhull_r)
pkg_check_modules(DRACO REQUIRED IMPORTED_TARGET draco)
pkg_check_modules(CODECS REQUIRED IMPORTED_TARGET libpng libwebp stb zlib)
pkg_check_modules(TINYOBJ REQUIRED IMPORTED_TARGET tinyobjloader)
pkg_check_modules(TINYXML2 REQUIRED IMPORTED_TARGET tinyxml2)

# TinyGLTF must come before Draco, and before Assimp, which brings it: Draco exports the same
# symbols from an older tinygltf whose classes are laid out otherwise.
rigcast_library(formats HEADERS *.h PUBLIC rigcast::files rigcast::kinematics rigcast::mesh
                rigcast::wire
                PRIVATE rigcast::animation rigcast::body rigcast::collision rigcast::ik rigcast::surfaces
                        rigcast::table TinyGLTF::TinyGLTF assimp::assimp PkgConfig::DRACO
                        PkgConfig::CODECS meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json
                        OpenSSL::Crypto PkgConfig::QHULL PkgConfig::TINYOBJ PkgConfig::TINYXML2)
# Qhull's header defines short macros.
set_source_files_properties(mjcf/geoms/hull.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
