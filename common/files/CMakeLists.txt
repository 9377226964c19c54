rigcast_library(files PRIVATE rigcast::model)
