#pragma once

#include <grpcpp/security/server_credentials.h>

#include <filesystem>
#include <memory>

namespace rigcast::rpc {

// From PEM files: the server's certificate followed by any intermediate ones, and its key. Throws
// if they cannot be read or do not belong together.
std::shared_ptr<grpc::ServerCredentials> tls_credentials(const std::filesystem::path& certificate,
                                                         const std::filesystem::path& key);

}  // namespace rigcast::rpc
