rigcast_library(access PUBLIC rigcast::store PRIVATE rigcast::logs OpenSSL::Crypto Threads::Threads)
