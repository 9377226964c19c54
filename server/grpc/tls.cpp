#include "server/grpc/tls.h"

#include <openssl/pem.h>
#include <openssl/x509.h>

#include <cerrno>
#include <fstream>
#include <sstream>
#include <string>
#include <system_error>

#include "common/base/error.h"

namespace rigcast::rpc {
namespace {

std::string read_pem(const std::filesystem::path& file) {
  const std::ifstream in(file);
  if (!in) refuse("cannot read '{}': {}", file.native(), std::generic_category().message(errno));
  std::ostringstream text;
  text << in.rdbuf();
  return text.str();
}

// Null if the text holds no such object.
template <class Object>
auto parse_pem(const std::string& text, Object* (*read)(BIO*, Object**, pem_password_cb*, void*),
               void (*release)(Object*)) {
  const std::unique_ptr<BIO, int (*)(BIO*)> source(
      BIO_new_mem_buf(text.data(), static_cast<int>(text.size())), BIO_free);
  // Without this OpenSSL would ask for a password at the terminal.
  const auto no_password = [](char*, int, int, void*) { return -1; };
  return std::unique_ptr<Object, void (*)(Object*)>(
      read(source.get(), nullptr, no_password, nullptr), release);
}

}  // namespace

// gRPC would report any of these faults only as a failure to listen.
std::shared_ptr<grpc::ServerCredentials> tls_credentials(const std::filesystem::path& certificate,
                                                         const std::filesystem::path& key) {
  grpc::SslServerCredentialsOptions options;
  options.pem_key_cert_pairs.push_back({read_pem(key), read_pem(certificate)});
  const auto& pem = options.pem_key_cert_pairs.front();
  const auto leaf = parse_pem(pem.cert_chain, PEM_read_bio_X509, X509_free);
  if (!leaf) refuse("'{}' holds no PEM certificate", certificate.native());
  const auto secret = parse_pem(pem.private_key, PEM_read_bio_PrivateKey, EVP_PKEY_free);
  if (!secret) refuse("'{}' holds no PEM private key without a password", key.native());
  if (X509_check_private_key(leaf.get(), secret.get()) != 1) {
    refuse("'{}' is not the key of the first certificate in '{}'", key.native(),
           certificate.native());
  }
  return grpc::SslServerCredentials(options);
}

std::shared_ptr<grpc::ChannelCredentials> peer_credentials(
    const std::filesystem::path& certificate, const std::filesystem::path& authorities) {
  grpc::SslCredentialsOptions options;
  const std::filesystem::path& trusted = authorities.empty() ? certificate : authorities;
  options.pem_root_certs = read_pem(trusted);
  if (!parse_pem(options.pem_root_certs, PEM_read_bio_X509, X509_free))
    refuse("'{}' holds no PEM certificate", trusted.native());
  if (authorities.empty() && std::filesystem::exists(X509_get_default_cert_file()))
    options.pem_root_certs += '\n' + read_pem(X509_get_default_cert_file());
  return grpc::SslCredentials(options);
}

}  // namespace rigcast::rpc
