rigcast_library(wire PUBLIC rigcast::kinematics rigcast::messages PRIVATE OpenSSL::Crypto)
