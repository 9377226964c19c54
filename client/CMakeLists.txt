rigcast_library(client PUBLIC rigcast::services PRIVATE rigcast::files fmt::fmt)
rigcast_add_subdirectories(.)
