rigcast_library(mesh_trials PUBLIC rigcast::mesh_examples rigcast::support PRIVATE rigcast::formats)
