// The WebSocket that carries a connection's calls.

#include <google/protobuf/io/coded_stream.h>

#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/websocket/stream.hpp>

#include "common/base/error.h"
#include "server/api/call_log.h"
#include "server/logs/logs.h"
#include "server/web/protocols.h"

namespace rigcast::web {
namespace {

namespace websocket = beast::websocket;

constexpr std::size_t kMaxHelloBytes = 4 << 10;
constexpr std::size_t kMaxRequestBytes = 64 << 20;
constexpr std::size_t kFrameOverheadBytes = 256;
constexpr std::size_t kSmallFrameBytes = kSmallRequestBytes + kFrameOverheadBytes;
// The most that one read takes.
constexpr std::size_t kPieceBytes = 64 << 10;
// A buffer that has grown past this is freed after use.
constexpr std::size_t kKeptBufferBytes = 64 << 10;

// Whether all but a little of a frame is its request, which parsing only copies. Millions of tiny
// fields would keep the port's thread busy for seconds.
bool is_quick_to_parse(asio::const_buffer frame) {
  constexpr int kMaxFields = 16;
  constexpr std::uint32_t kVarint = 0;
  constexpr std::uint32_t kDelimited = 2;
  if (frame.size() <= kSmallFrameBytes) return true;
  google::protobuf::io::CodedInputStream in(static_cast<const std::uint8_t*>(frame.data()),
                                            static_cast<int>(frame.size()));
  for (int i = 0; i < kMaxFields; ++i) {
    const std::uint32_t tag = in.ReadTag();
    if (tag == 0) return true;
    const std::uint32_t type = tag & 7U;
    std::uint64_t value = 0;
    if ((type != kVarint && type != kDelimited) || !in.ReadVarint64(&value)) return false;
    if (type == kVarint) continue;
    const bool is_request = tag >> 3U == v1::ClientFrame::kMessageFieldNumber;
    if (value > (is_request ? frame.size() : kFrameOverheadBytes) ||
        !in.Skip(static_cast<int>(value)))
      return false;
  }
  return false;
}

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
      stream_.async_read_some(input_, kPieceBytes, then(this, &WebSocketConnection::on_read));
    }
  }

  void on_read(IoError error, std::size_t bytes) {
    is_reading_ = false;
    if (phase_ == Phase::kClosing || is_dropped()) return;
    if (error) return drop();
    try {
      if (!make_room_for(bytes)) return;
      if (stream_.is_message_done()) take_frame();
      proceed();
    } catch (const Error& breach) {
      turn_away(websocket::close_code::protocol_error, breach.what());
    } catch (const std::exception& failure) {
      // Such as a lack of memory. No read is under way, so nothing else would end the connection.
      drop();
      logs::error("web port failed a connection", {{"error", failure.what()}});
    }
  }

  // The server holds a whole message in memory, so it takes a large one only from a peer that it
  // still knows, and only while the port has room. Otherwise this closes the socket.
  bool make_room_for(std::size_t new_bytes) {
    if (input_.size() <= kSmallFrameBytes) return true;
    if (!room_) {
      if (!calls || !calls->knows_peer()) {
        turn_away(websocket::close_code::too_big, "a request over 64 KiB needs a good token");
        return false;
      }
      room_.emplace(port.unfinished_bytes);
      new_bytes = input_.size();
    }
    if (room_->take(new_bytes)) return true;
    turn_away(websocket::close_code::try_again_later, "too many large requests are arriving");
    return false;
  }

  void take_frame() {
    v1::ClientFrame frame;
    if (!stream_.got_binary() || !is_quick_to_parse(input_.cdata()) ||
        !frame.ParseFromArray(input_.data().data(), static_cast<int>(input_.size()))) {
      refuse("a message must be a binary ClientFrame");
    }
    forget_input();
    if (calls) return calls->receive(frame);
    if (!frame.has_hello() || frame.call() != 0) refuse("the first frame must be a hello alone");
    accept_calls_from("Bearer " + frame.hello().token(), frame.hello().user());
    stream_.read_message_max(kMaxRequestBytes + kFrameOverheadBytes);
    was_known_ = calls->knows_peer();
    token_checked_ = Clock::now();
  }

  void forget_input() {
    input_.clear();
    if (input_.capacity() > kKeptBufferBytes) input_.shrink_to_fit();
    room_.reset();
  }

  // No read may be under way.
  void turn_away(websocket::close_code code, const char* reason) {
    api::log_turned_away(address, reason);
    forget_input();
    close(code, reason);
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

  // It takes two checks, a timeout apart, so that a peer has time to hear why its calls fail, and
  // so that a token file which is unreadable for a moment ends no socket.
  bool has_stayed_unknown(Clock::time_point now) {
    if (now - token_checked_ < port.peer_timeout) return false;
    token_checked_ = now;
    const bool was_known = std::exchange(was_known_, calls->knows_peer());
    return !was_known && !was_known_;
  }

  // Half the timeout passes in silence, and half after a ping. Beast's own timeouts would set a
  // timer for every message.
  bool is_alive(Clock::time_point now) override {
    if (phase_ != Phase::kOpen || !calls) return now - phase_began_ < port.peer_timeout;
    if (has_stayed_unknown(now)) return false;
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
  std::optional<api::Quota::Reservation> room_;  // For `input_`, once it is large.
  std::string output_;
  Phase phase_ = Phase::kOpening;
  Clock::time_point phase_began_ = Clock::now();
  bool is_reading_ = false;
  bool is_writing_ = false;
  bool is_pinging_ = false;
  bool was_known_ = false;
  Clock::time_point token_checked_;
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
