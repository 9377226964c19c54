if(RIGCAST_VIEWER)
  rigcast_test(scene rigcast::scene)
endif()
