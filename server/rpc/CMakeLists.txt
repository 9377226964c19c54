rigcast_library(rpc PUBLIC rigcast::access rigcast::metrics rigcast::services rigcast::state
                       rigcast::store
                PRIVATE rigcast::animation rigcast::batch_fk rigcast::exporters
                        rigcast::importer rigcast::logs gRPC::grpc++_reflection
                        OpenSSL::Crypto absl::synchronization)
target_compile_definitions(rigcast-lib-rpc PRIVATE RIGCAST_VERSION="${PROJECT_VERSION}")
