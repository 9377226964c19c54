if(RIGCAST_VIEWER)
  rigcast_test(panels rigcast::panels)
endif()
