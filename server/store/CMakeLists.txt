# Interfaces alone: whatever links this and not rigcast::sqlite_store cannot come to depend on SQL.
rigcast_library(store PUBLIC rigcast::base)
rigcast_add_subdirectories(.)
