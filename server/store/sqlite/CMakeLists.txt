find_package(SQLite3 REQUIRED)
rigcast_library(sqlite_store PUBLIC rigcast::store
                PRIVATE SQLite::SQLite3 rigcast::logs Threads::Threads)
