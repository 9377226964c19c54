#pragma once

#include <boost/asio/buffer.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/beast/core/buffers_range.hpp>
#include <boost/beast/core/role.hpp>
#include <boost/container/static_vector.hpp>
#include <chrono>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <utility>

namespace rigcast::web {

namespace asio = boost::asio;
namespace beast = boost::beast;

using Clock = std::chrono::steady_clock;
using IoError = boost::system::error_code;
using Executor = asio::io_context::executor_type;
using TcpSocket = asio::basic_stream_socket<asio::ip::tcp, Executor>;

// The server's certificate and key.
class Tls {
 public:
  Tls(const std::filesystem::path& certificate, const std::filesystem::path& key);
  ~Tls();

  [[nodiscard]] bool names(const std::string& host) const;

 private:
  friend class Socket;
  struct Context;
  std::unique_ptr<Context> context_;
};

// A connection with or without TLS, as a stream for Beast. It takes handlers of one type, so that
// Beast is compiled once for both kinds, and TLS once for all of Beast's operations.
class Socket {
 public:
  using executor_type = Executor;  // NOLINT(readability-identifier-naming): Asio's name.

  // `tls` is null for plain text.
  Socket(TcpSocket tcp, const Tls* tls);
  Socket(Socket&& other) noexcept;
  ~Socket();

  [[nodiscard]] Executor get_executor() const;

  // These two call `done` later, never at once. The second says that nothing more will be sent,
  // and discards input until the peer hangs up: closing at once could lose what was sent last.
  void handshake(std::function<void(IoError)> done);
  void linger(std::function<void(IoError)> done);
  // Fails the operations under way.
  void close();

  // When bytes last arrived.
  [[nodiscard]] Clock::time_point last_heard() const;
  // Whether a write has made no progress, or it has lingered, since before that time.
  [[nodiscard]] bool is_stuck_since(Clock::time_point time) const;

  template <class Buffers, class Handler>
  void async_read_some(const Buffers& buffers, Handler&& handler) {
    asio::mutable_buffer first;
    for (const asio::mutable_buffer buffer : beast::buffers_range_ref(buffers)) {
      if (first.size() == 0) first = buffer;
    }
    read_some(first, copyable(std::forward<Handler>(handler)));
  }

  template <class Buffers, class Handler>
  void async_write_some(const Buffers& buffers, Handler&& handler) {
    Pieces pieces;
    for (const asio::const_buffer buffer : beast::buffers_range_ref(buffers)) {
      if (buffer.size() > 0 && pieces.size() < Pieces::static_capacity) pieces.push_back(buffer);
    }
    write_some(pieces, copyable(std::forward<Handler>(handler)));
  }

  // Beast finds these two by their names.
  friend void beast_close_socket(Socket& socket) { socket.close(); }
  template <class Handler>
  friend void async_teardown(beast::role_type /*role*/, Socket& socket, Handler&& handler) {
    socket.linger(copyable(std::forward<Handler>(handler)));
  }

 private:
  using Pieces = boost::container::static_vector<asio::const_buffer, 16>;
  using Transferred = std::function<void(IoError, std::size_t bytes)>;
  struct State;

  // Asio's handlers can only be moved, and std::function must be able to copy.
  template <class Handler>
  static auto copyable(Handler handler) {
    return [shared = std::make_shared<Handler>(std::move(handler))](auto... results) {
      (*shared)(results...);
    };
  }

  void read_some(asio::mutable_buffer buffer, Transferred done);
  void write_some(const Pieces& pieces, Transferred done);

  std::unique_ptr<State> state_;
};

}  // namespace rigcast::web
