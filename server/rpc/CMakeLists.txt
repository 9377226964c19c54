rigcast_library(rpc PUBLIC rigcast::access rigcast::services rigcast::state
                PRIVATE rigcast::animation rigcast::importer rigcast::logs gRPC::grpc++_reflection)
