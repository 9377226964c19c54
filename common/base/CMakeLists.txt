rigcast_library(base PUBLIC fmt::fmt)
