# What a store does in the same way whatever its engine.
pkg_check_modules(ZSTD REQUIRED IMPORTED_TARGET libzstd)
rigcast_library(store_common PUBLIC rigcast::store Threads::Threads
                PRIVATE OpenSSL::Crypto PkgConfig::ZSTD rigcast::logs)
