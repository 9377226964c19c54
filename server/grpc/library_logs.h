#pragma once

namespace rigcast::rpc {

// Makes gRPC and protobuf write to the server's log, in its format.
void capture_library_logs();

}  // namespace rigcast::rpc
