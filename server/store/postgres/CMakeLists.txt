pkg_check_modules(LIBPQ REQUIRED IMPORTED_TARGET libpq)
# A backup is a data folder's database, and an import reads one.
rigcast_library(postgres_store HEADERS store.h PUBLIC rigcast::store
                PRIVATE PkgConfig::LIBPQ rigcast::logs rigcast::sqlite_store)

# The schema is built into the program, in the order in which it must be created.
set(schema "")
foreach(part tables directory journal assets collect import)
  file(READ sql/${part}.sql text)
  string(APPEND schema "${text}")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS sql/${part}.sql)
endforeach()
file(CONFIGURE OUTPUT generated/schema.sql.inc CONTENT "R\"sql(@schema@)sql\"\n" @ONLY)
target_include_directories(rigcast-lib-postgres_store PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
