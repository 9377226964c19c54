rigcast_library(access PUBLIC rigcast::base PRIVATE rigcast::logs OpenSSL::Crypto Threads::Threads)
