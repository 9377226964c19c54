find_package(SQLite3 REQUIRED)
rigcast_test(store rigcast::store rigcast::logs SQLite::SQLite3)
