# Converting a rig needs no solver. What does is in the libraries below this folder.
rigcast_library(wire PUBLIC rigcast::kinematics rigcast::messages PRIVATE OpenSSL::Crypto)
rigcast_add_subdirectories(.)
