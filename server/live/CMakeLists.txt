rigcast_library(live PUBLIC rigcast::rigs Threads::Threads)
