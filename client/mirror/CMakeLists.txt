rigcast_library(mirror PUBLIC rigcast::client rigcast::wire_mesh)
