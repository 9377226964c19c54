#include "server/web/socket.h"

#include <openssl/x509v3.h>

#include <boost/asio/post.hpp>
#include <boost/asio/ssl/context.hpp>
#include <boost/asio/ssl/stream.hpp>
#include <boost/beast/core/bind_handler.hpp>
#include <optional>
#include <tuple>
#include <vector>

namespace rigcast::web {

struct Tls::Context {
  asio::ssl::context ssl{asio::ssl::context::tls_server};
};

Tls::Tls(const std::filesystem::path& certificate, const std::filesystem::path& key)
    : context_(std::make_unique<Context>()) {
  SSL_CTX_set_min_proto_version(context_->ssl.native_handle(), TLS1_2_VERSION);
  context_->ssl.use_certificate_chain_file(certificate);
  context_->ssl.use_private_key_file(key, asio::ssl::context::pem);
}

Tls::~Tls() = default;

bool Tls::names(const std::string& host) const {
  X509* leaf = SSL_CTX_get0_certificate(context_->ssl.native_handle());
  // To OpenSSL, a leading dot would mean any name below that domain.
  return !host.starts_with('.') && X509_check_host(leaf, host.data(), host.size(), 0, nullptr) == 1;
}

// It outlasts every operation, since each handler keeps the socket's owner alive.
struct Socket::State {
  explicit State(TcpSocket socket) : tcp(std::move(socket)) {}

  void discard_input(std::function<void(IoError)> done, IoError error, std::size_t /*bytes*/) {
    if (error) return done({});
    tcp.async_read_some(asio::buffer(discarded),
                        beast::bind_front_handler(&State::discard_input, this, std::move(done)));
  }

  TcpSocket tcp;
  std::optional<asio::ssl::stream<TcpSocket&>> tls;
  Clock::time_point last_heard = Clock::now();
  Clock::time_point writing_since = Clock::time_point::max();
  Clock::time_point lingering_since = Clock::time_point::max();
  std::vector<char> discarded;
};

Socket::Socket(TcpSocket tcp, const Tls* tls) : state_(std::make_unique<State>(std::move(tcp))) {
  if (tls != nullptr) state_->tls.emplace(state_->tcp, tls->context_->ssl);
}

Socket::Socket(Socket&& other) noexcept = default;
Socket::~Socket() = default;

Executor Socket::get_executor() const { return state_->tcp.get_executor(); }

void Socket::handshake(std::function<void(IoError)> done) {
  if (state_->tls) {
    state_->tls->async_handshake(asio::ssl::stream_base::server, std::move(done));
  } else {
    asio::post(get_executor(), [done = std::move(done)] { done({}); });
  }
}

// TLS's own farewell is left out: HTTP and WebSocket both say where their messages end.
void Socket::linger(std::function<void(IoError)> done) {
  IoError ignored;
  std::ignore = state_->tcp.shutdown(TcpSocket::shutdown_send, ignored);
  state_->lingering_since = Clock::now();
  state_->discarded.resize(std::size_t{16} << 10);
  state_->discard_input(std::move(done), {}, 0);
}

void Socket::close() {
  IoError ignored;
  std::ignore = state_->tcp.close(ignored);
}

Clock::time_point Socket::last_heard() const { return state_->last_heard; }

bool Socket::is_stuck_since(Clock::time_point time) const {
  return state_->writing_since < time || state_->lingering_since < time;
}

void Socket::read_some(asio::mutable_buffer buffer, Transferred done) {
  auto noted = [state = state_.get(), done = std::move(done)](IoError error, std::size_t bytes) {
    state->last_heard = Clock::now();
    done(error, bytes);
  };
  if (state_->tls) {
    state_->tls->async_read_some(buffer, std::move(noted));
  } else {
    state_->tcp.async_read_some(buffer, std::move(noted));
  }
}

void Socket::write_some(const Pieces& pieces, Transferred done) {
  state_->writing_since = Clock::now();
  auto noted = [state = state_.get(), done = std::move(done)](IoError error, std::size_t bytes) {
    state->writing_since = Clock::time_point::max();
    done(error, bytes);
  };
  if (state_->tls) {
    state_->tls->async_write_some(pieces, std::move(noted));
  } else {
    state_->tcp.async_write_some(pieces, std::move(noted));
  }
}

}  // namespace rigcast::web
