pkg_check_modules(LIBPQ REQUIRED IMPORTED_TARGET libpq)
rigcast_library(harness PUBLIC rigcast::client rigcast::support PRIVATE PkgConfig::LIBPQ)

# The part that needs no gRPC, for tests that run under ThreadSanitizer.
add_library(rigcast-lib-postgres_harness STATIC port.cpp postgres.cpp process.cpp proxy.cpp)
add_library(rigcast::postgres_harness ALIAS rigcast-lib-postgres_harness)
target_link_libraries(rigcast-lib-postgres_harness PUBLIC rigcast::support PRIVATE PkgConfig::LIBPQ)
set(headers port.h postgres.h process.h proxy.h wait.h)
list(TRANSFORM headers PREPEND tests/harness/)
_rigcast_include_root(rigcast-lib-postgres_harness PUBLIC ${headers})
