rigcast_library(launch PUBLIC rigcast::client PRIVATE rigcast::files fmt::fmt)
