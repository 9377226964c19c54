rigcast_library(wire PUBLIC rigcast::ik rigcast::kinematics rigcast::messages PRIVATE OpenSSL::Crypto)
