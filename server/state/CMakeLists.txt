rigcast_library(state PUBLIC rigcast::animation rigcast::ik rigcast::journal rigcast::wire Threads::Threads)
