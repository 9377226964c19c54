find_package(SQLite3 REQUIRED)
pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(ZSTD REQUIRED IMPORTED_TARGET libzstd)
rigcast_library(sqlite_store PUBLIC rigcast::store
                PRIVATE SQLite::SQLite3 OpenSSL::Crypto PkgConfig::XXHASH PkgConfig::ZSTD
                        rigcast::logs Threads::Threads)
