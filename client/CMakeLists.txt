rigcast_library(client PUBLIC rigcast::services PRIVATE rigcast::base rigcast::files rigcast::model)
rigcast_add_subdirectories(.)
