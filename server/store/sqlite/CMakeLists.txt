find_package(SQLite3 REQUIRED)
pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash)
rigcast_library(sqlite_store PUBLIC rigcast::store_common
                PRIVATE SQLite::SQLite3 PkgConfig::XXHASH rigcast::logs)
