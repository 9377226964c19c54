rigcast_library(grpc_server PUBLIC rigcast::api gRPC::grpc++
                PRIVATE rigcast::logs gRPC::grpc++_reflection OpenSSL::Crypto absl::synchronization)
