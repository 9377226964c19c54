if(RIGCAST_VIEWER)
  rigcast_test(posing rigcast::posing)
endif()
