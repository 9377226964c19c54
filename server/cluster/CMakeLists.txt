rigcast_library(cluster HEADERS cluster.h options.h
                PUBLIC rigcast::api gRPC::grpc++ PRIVATE rigcast::logs Threads::Threads)
