if(RIGCAST_VIEWER)
  rigcast_test(viewer rigcast::harness rigcast::posing rigcast::render rigcast::session)
  # These look at every pixel of the screen many times, which is too slow when not optimised.
  target_compile_options(test-viewer PRIVATE $<$<NOT:$<CONFIG:Sanitize>>:-O1>)
  add_dependencies(test-viewer rigcast rigcast-server rigcast-viewer)
endif()
