find_package(prometheus-cpp CONFIG REQUIRED)
rigcast_library(metrics PRIVATE rigcast::model rigcast::logs prometheus-cpp::pull)
