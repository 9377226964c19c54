find_package(TinyGLTF REQUIRED)

# TinyGLTF comes first for the reason given in formats/CMakeLists.txt.
rigcast_library(exporters PUBLIC rigcast::deform rigcast::kinematics
                PRIVATE TinyGLTF::TinyGLTF rigcast::animation rigcast::formats rigcast::surfaces
                        rigcast::table rigcast::wire)
