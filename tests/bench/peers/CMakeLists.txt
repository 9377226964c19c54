find_package(orocos_kdl REQUIRED)
rigcast_library(peers PUBLIC rigcast::kinematics PRIVATE orocos-kdl)

set(RIGCAST_PINOCCHIO "" CACHE PATH "Prefix with Pinocchio's headers; empty leaves that peer out")
if(RIGCAST_PINOCCHIO)
  add_subdirectory(pinocchio)
  target_link_libraries(rigcast-lib-peers PRIVATE rigcast-pinocchio-loop)
  target_compile_definitions(rigcast-lib-peers PRIVATE RIGCAST_WITH_PINOCCHIO)
endif()
