rigcast_library(surfaces PUBLIC rigcast::model)
