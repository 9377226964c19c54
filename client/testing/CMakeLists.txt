# Only a header, so that it suits whichever GoogleTest its user links.
add_library(rigcast-lib-testing INTERFACE)
target_link_libraries(rigcast-lib-testing INTERFACE rigcast::client)
