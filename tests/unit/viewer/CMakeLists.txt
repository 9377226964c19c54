if(RIGCAST_VIEWER)
  rigcast_test(unit-viewer rigcast::panels rigcast::posing rigcast::render)
endif()
