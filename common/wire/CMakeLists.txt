rigcast_library(wire PUBLIC rigcast::deform rigcast::ik rigcast::kinematics rigcast::messages
                PRIVATE OpenSSL::Crypto)
