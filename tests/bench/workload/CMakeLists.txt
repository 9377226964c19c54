rigcast_library(workload PUBLIC rigcast::bench rigcast::ik rigcast::peers)
