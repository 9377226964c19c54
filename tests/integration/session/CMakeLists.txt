if(RIGCAST_VIEWER)
  rigcast_test(session rigcast::harness rigcast::session)
endif()
