rigcast_library(operations PUBLIC rigcast::live)
