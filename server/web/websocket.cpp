// The WebSocket that carries a connection's calls.

#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/websocket/stream.hpp>

#include "common/base/error.h"
#include "server/api/call_log.h"
#include "server/web/protocols.h"

namespace rigcast::web {
namespace {

namespace websocket = beast::websocket;

constexpr std::size_t kMaxHelloBytes = 4 << 10;
// The server holds a whole message in memory, so it takes large ones only from those it knows.
constexpr std::size_t kMaxStrangerBytes = 64 << 10;
constexpr std::size_t kMaxRequestBytes = 64 << 20;
constexpr std::size_t kFrameOverheadBytes = 256;
// A buffer that has grown past this is freed after use.
constexpr std::size_t kKeptBufferBytes = 64 << 10;

class WebSocketConnection final : public Connection {
 public:
  WebSocketConnection(Port& port, Socket socket, std::string address)
      : Connection(port, std::move(address)), stream_(std::move(socket)) {}

  void accept(const HttpRequest& upgrade) {
    stream_.binary(true);
    stream_.auto_fragment(false);
    stream_.read_message_max(kMaxHelloBytes);
    stream_.set_option(websocket::stream_base::decorator(
        [](websocket::response_type& reply) { reply.set(beast::http::field::server, "rigcast"); }));
    stream_.async_accept(upgrade, then(this, &WebSocketConnection::on_accepted));
  }

 private:
  enum class Phase { kOpening, kOpen, kClosing };

  Socket& socket() override { return stream_.next_layer(); }

  void on_accepted(IoError error) {
    if (error) return drop();
    phase_ = Phase::kOpen;
    proceed();
  }

  void advance() override {
    if (phase_ != Phase::kOpen) return;
    if (calls && !is_writing_) write_next_frame();
    if (port.is_stopping && !is_writing_ && (!calls || calls->has_answered_all())) {
      return close(websocket::close_code::going_away, "the server is stopping");
    }
    if (!is_reading_ && (!calls || calls->wants_input())) {
      is_reading_ = true;
      stream_.async_read(input_, then(this, &WebSocketConnection::on_read));
    }
  }

  void on_read(IoError error, std::size_t /*bytes*/) {
    is_reading_ = false;
    if (phase_ == Phase::kClosing || is_dropped()) return;
    if (error) return drop();
    try {
      take_frame();
    } catch (const Error& breach) {
      api::log_turned_away(address, breach.what());
      return close(websocket::close_code::protocol_error, breach.what());
    }
    input_.clear();
    if (input_.capacity() > kKeptBufferBytes) input_.shrink_to_fit();
    proceed();
  }

  void take_frame() {
    v1::ClientFrame frame;
    if (!stream_.got_binary() ||
        !frame.ParseFromArray(input_.data().data(), static_cast<int>(input_.size()))) {
      refuse("a message must be a binary ClientFrame");
    }
    if (calls) return calls->receive(frame);
    if (!frame.has_hello() || frame.call() != 0) refuse("the first frame must be a hello alone");
    accept_calls_from("Bearer " + frame.hello().token(), frame.hello().user());
    stream_.read_message_max(kFrameOverheadBytes +
                             (calls->knows_peer() ? kMaxRequestBytes : kMaxStrangerBytes));
  }

  void write_next_frame() {
    v1::ServerFrame frame;
    if (!calls->next(frame)) return;
    frame.SerializeToString(&output_);
    is_writing_ = true;
    stream_.async_write(asio::buffer(output_), then(this, &WebSocketConnection::on_written));
  }

  void on_written(IoError error, std::size_t /*bytes*/) {
    is_writing_ = false;
    if (output_.capacity() > kKeptBufferBytes) std::string().swap(output_);
    if (error && phase_ != Phase::kClosing) return drop();
    proceed();
  }

  void close(websocket::close_code code, std::string_view reason) {
    phase_ = Phase::kClosing;
    phase_began_ = Clock::now();
    if (calls) calls->abandon();
    stream_.async_close({code, reason}, then(this, &WebSocketConnection::on_closed));
  }

  void on_closed(IoError /*error*/) { drop(); }

  // Half the timeout passes in silence, and half after a ping. Beast's own timeouts would set a
  // timer for every message.
  bool is_alive(Clock::time_point now) override {
    if (phase_ != Phase::kOpen || !calls) return now - phase_began_ < port.peer_timeout;
    const Clock::time_point heard = socket().last_heard();
    if (is_pinging_) return true;
    if (heard < ping_began_) {
      if (!is_reading_) ping_sent_ = now;  // The answer may be waiting for us.
      return now - ping_sent_ < port.peer_timeout / 2;
    }
    if (now - heard >= port.peer_timeout / 2) {
      is_pinging_ = true;
      ping_began_ = now;
      stream_.async_ping({}, then(this, &WebSocketConnection::on_pinged));
    }
    return true;
  }

  // A ping waits for any frame that is being written, which may be long.
  void on_pinged(IoError /*error*/) {
    is_pinging_ = false;
    ping_sent_ = Clock::now();
  }

  websocket::stream<Socket, /*deflateSupported=*/false> stream_;
  beast::flat_buffer input_;
  std::string output_;
  Phase phase_ = Phase::kOpening;
  Clock::time_point phase_began_ = Clock::now();
  bool is_reading_ = false;
  bool is_writing_ = false;
  bool is_pinging_ = false;
  Clock::time_point ping_began_;
  Clock::time_point ping_sent_;
};

}  // namespace

void serve_websocket(Port& port, Socket socket, std::string address, const HttpRequest& upgrade) {
  const auto connection =
      std::make_shared<WebSocketConnection>(port, std::move(socket), std::move(address));
  port.connections.insert(connection);
  connection->accept(upgrade);
}

}  // namespace rigcast::web
