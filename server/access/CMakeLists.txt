rigcast_library(access PUBLIC rigcast::model PRIVATE rigcast::logs OpenSSL::Crypto Threads::Threads)
