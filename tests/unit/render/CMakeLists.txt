if(RIGCAST_VIEWER)
  rigcast_test(render rigcast::render)
endif()
