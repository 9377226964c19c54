find_package(nlohmann_json REQUIRED)
find_package(ompl REQUIRED)
rigcast_program(bench-collision rigcast::bench rigcast::fcl_peer rigcast::formats rigcast::harness
                rigcast::planning rigcast::support nlohmann_json::nlohmann_json ompl)
target_include_directories(bench-collision SYSTEM PRIVATE ${OMPL_INCLUDE_DIR})
