if(RIGCAST_VIEWER)
  rigcast_test(viewer rigcast::harness rigcast::posing rigcast::render)
endif()
