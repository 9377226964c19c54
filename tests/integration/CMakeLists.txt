rigcast_add_subdirectories(.)
