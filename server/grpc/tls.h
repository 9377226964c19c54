#pragma once

#include <grpcpp/security/credentials.h>
#include <grpcpp/security/server_credentials.h>

#include <filesystem>
#include <memory>

namespace rigcast::rpc {

// From PEM files: the server's certificate followed by any intermediate ones, and its key. Throws
// if they cannot be read or do not belong together.
std::shared_ptr<grpc::ServerCredentials> tls_credentials(const std::filesystem::path& certificate,
                                                         const std::filesystem::path& key);

// For calls to the other servers of a database. They trust the certificates in `authorities`, or if
// that is empty the system's and this server's own.
std::shared_ptr<grpc::ChannelCredentials> peer_credentials(
    const std::filesystem::path& certificate, const std::filesystem::path& authorities);

}  // namespace rigcast::rpc
