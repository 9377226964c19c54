rigcast_library(mesh_trials PUBLIC rigcast::mesh rigcast::support PRIVATE rigcast::formats)
