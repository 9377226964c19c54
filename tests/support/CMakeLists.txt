rigcast_library(support PUBLIC rigcast::kinematics GTest::gmock)
set_source_files_properties(
  paths.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_DEFINITIONS
  "RIGCAST_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";RIGCAST_BINARY_DIR=\"${PROJECT_BINARY_DIR}\"")
