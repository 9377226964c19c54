find_package(SQLite3 REQUIRED)
rigcast_library(store PUBLIC rigcast::journal PRIVATE SQLite::SQLite3 rigcast::logs Threads::Threads)
