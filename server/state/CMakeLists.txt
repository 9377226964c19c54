rigcast_library(state PUBLIC rigcast::ik rigcast::journal rigcast::wire Threads::Threads)
