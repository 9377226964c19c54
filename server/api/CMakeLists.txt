# This knows no transport: it links the messages, and neither gRPC nor its generated stubs.
rigcast_library(api HEADERS backend.h call.h call_log.h method.h methods.h quota.h scope.h status.h
                PUBLIC rigcast::access rigcast::metrics rigcast::operations rigcast::sessions
                PRIVATE rigcast::batch_fk rigcast::grab rigcast::importer rigcast::logs)
target_compile_definitions(rigcast-lib-api PRIVATE RIGCAST_VERSION="${PROJECT_VERSION}")
rigcast_add_subdirectories(.)
