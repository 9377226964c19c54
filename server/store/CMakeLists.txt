find_package(SQLite3 REQUIRED)
find_package(spdlog REQUIRED)
rigcast_library(store PUBLIC rigcast::journal PRIVATE SQLite::SQLite3 spdlog::spdlog Threads::Threads)
