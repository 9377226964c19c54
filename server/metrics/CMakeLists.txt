find_package(prometheus-cpp CONFIG REQUIRED)
rigcast_library(metrics PRIVATE rigcast::base rigcast::logs prometheus-cpp::pull)
