find_package(spdlog REQUIRED)
rigcast_library(logs PUBLIC fmt::fmt PRIVATE spdlog::spdlog)
