# This links no gRPC, so that it can run under ThreadSanitizer.
find_package(SQLite3 REQUIRED)
rigcast_test(unit-server rigcast::access rigcast::logs rigcast::operations rigcast::sessions
             rigcast::postgres_harness rigcast::postgres_store rigcast::sqlite_store SQLite::SQLite3)
