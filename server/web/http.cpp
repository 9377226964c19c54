// A connection while it speaks HTTP: the page, assets, and the request for a WebSocket.

#include <fmt/format.h>

#include <array>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/rfc7230.hpp>

#include "common/base/text.h"
#include "rigcast/v1/asset_service.pb.h"
#include "server/api/call_log.h"
#include "server/web/protocols.h"
#include "server/web/replies.h"

namespace rigcast::web {
namespace {

namespace http = beast::http;

// Cookies go to every port of a host, so those of other programs on localhost arrive too.
constexpr std::uint32_t kMaxHeaderBytes = 32 << 10;
constexpr std::string_view kAssetsPath = "/assets/";

bool accepts_gzip(const HttpRequest& request) {
  for (const auto& [coding, parameters] : http::ext_list(request[http::field::accept_encoding])) {
    if (!beast::iequals(coding, "gzip")) continue;
    for (const auto& [name, value] : parameters) {
      if (name == "q" && value.find_first_not_of("0.") == std::string_view::npos) return false;
    }
    return true;
  }
  return false;
}

// Why the request is another site's, or nothing. Programs other than browsers send no Origin.
std::optional<std::string> objection_to(const HttpRequest& request, const Sites& sites) {
  const auto quoted = [](std::string_view text) { return printable(text.substr(0, 200)); };
  const std::string_view host = request[http::field::host];
  if (!sites.is_own_host(host)) {
    return fmt::format("this server does not go by the name '{}'; --web-host adds one",
                       quoted(host));
  }
  const std::string_view origin = request[http::field::origin];
  if (request.count(http::field::origin) > 0 && !sites.is_own_origin(origin, host)) {
    return fmt::format(
        "a page from '{}' may not use this server; if that is its proxy, name it with --web-host",
        quoted(origin));
  }
  return std::nullopt;
}

class HttpConnection final : public Connection {
 public:
  HttpConnection(Port& port, Socket socket, std::string address)
      : Connection(port, std::move(address)), socket_(std::move(socket)) {}

  void start() { socket_.handshake(then(this, &HttpConnection::read_request)); }

 private:
  enum class Phase { kAwaitingRequest, kDownloading, kReplying };

  Socket& socket() override { return socket_; }

  bool is_alive(Clock::time_point now) override {
    return phase_ != Phase::kAwaitingRequest || now - awaiting_since_ < port.peer_timeout;
  }

  void advance() override {
    if (phase_ == Phase::kDownloading && !is_writing_) relay_download();
    if (phase_ == Phase::kAwaitingRequest && port.is_stopping) drop();
  }

  void read_request(IoError error) {
    if (error || port.is_stopping) return drop();
    phase_ = Phase::kAwaitingRequest;
    awaiting_since_ = Clock::now();
    parser_.emplace().header_limit(kMaxHeaderBytes);
    http::async_read(socket_, input_, *parser_, then(this, &HttpConnection::on_request));
  }

  void on_request(IoError error, std::size_t /*bytes*/) {
    const bool is_malformed = error.category() == IoError(http::error::bad_method).category() &&
                              error != http::error::end_of_stream;
    if (is_dropped() || port.is_stopping || (error && !is_malformed)) return drop();
    keeps_alive_ = !error && parser_->get().version() == 11 && parser_->get().keep_alive();
    omits_body_ = !error && parser_->get().method() == http::verb::head;
    if (error == http::error::header_limit) return send(text_reply(431, "the header is too long"));
    if (error) return send(text_reply(400, "this is not an HTTP request without a body"));
    if (const auto objection = objection_to(parser_->get(), port.sites)) {
      api::log_turned_away(address, *objection);
      return send(text_reply(403, *objection));
    }
    route(parser_->get());
  }

  void route(const HttpRequest& request) {
    const std::string_view path = request.target().substr(0, request.target().find('?'));
    const PageFile* file = find_page_file(path);
    if (request.method() != http::verb::get && !(omits_body_ && file != nullptr)) {
      Reply refusal = text_reply(405, "only GET is served here");
      refusal.headers += "Allow: GET\r\n";
      send(std::move(refusal));
    } else if (file != nullptr) {
      send(page_reply(*file, accepts_gzip(request), request[http::field::if_none_match],
                      port.sites.content_security_policy()));
    } else if (path == "/ws") {
      retire();
      serve_websocket(port, std::move(socket_), address, request);
    } else if (path.starts_with(kAssetsPath)) {
      download(path.substr(kAssetsPath.size()), request[http::field::authorization]);
    } else {
      send(text_reply(404, "there is no such file; a proxy must take its prefix off the path"));
    }
  }

  // It is a call like any other, and so is checked, logged and counted as one.
  void download(std::string_view hash, std::string_view authorization) {
    v1::DownloadAssetRequest request;
    request.set_hash(printable(hash));
    v1::ClientFrame frame;
    frame.set_call(1);
    frame.set_method("/rigcast.v1.AssetService/DownloadAsset");
    frame.set_message(request.SerializeAsString());
    accept_calls_from(std::string(authorization), "");
    calls->receive(frame);
    phase_ = Phase::kDownloading;
    has_sent_head_ = false;
    relay_download();
  }

  void relay_download() {
    v1::ServerFrame frame;
    if (!calls->next(frame)) return;
    const bool needs_head = !std::exchange(has_sent_head_, true);
    if (frame.status().code() != 0) {
      // The handler may be running yet, and a body that falls short must not be taken as whole.
      keeps_alive_ = false;
      return send(
          needs_head ? failure_reply(frame.status().code(), frame.status().message()) : Reply(),
          needs_head);
    }
    v1::DownloadAssetResponse piece;
    piece.ParseFromString(frame.message());
    Reply reply = asset_reply(piece.total_size());
    reply.text = std::move(*piece.mutable_data());
    send(std::move(reply), needs_head);
    if (!frame.has_status()) phase_ = Phase::kDownloading;
  }

  void send(Reply reply, bool with_head = true) {
    phase_ = Phase::kReplying;
    reply_ = std::move(reply);
    head_.clear();
    if (with_head) {
      head_ = fmt::format("HTTP/1.1 {} {}\r\n{}Content-Length: {}\r\n{}\r\n", reply_.status,
                          http::obsolete_reason(http::int_to_status(reply_.status)), reply_.headers,
                          reply_.length, keeps_alive_ ? "" : "Connection: close\r\n");
    }
    const std::string_view body = reply_.text.empty() ? reply_.built_in : reply_.text;
    const std::array<asio::const_buffer, 2> pieces = {
        asio::buffer(head_), asio::buffer(body.data(), omits_body_ ? 0 : body.size())};
    is_writing_ = true;
    asio::async_write(socket_, pieces, then(this, &HttpConnection::on_written));
  }

  void on_written(IoError error, std::size_t /*bytes*/) {
    is_writing_ = false;
    std::string().swap(reply_.text);
    if (error || is_dropped()) return drop();
    if (phase_ == Phase::kDownloading) return relay_download();
    if (keeps_alive_) return read_request({});
    socket_.linger(then(this, &HttpConnection::on_closed));
  }

  void on_closed(IoError /*error*/) { drop(); }

  Socket socket_;
  beast::flat_buffer input_;
  std::optional<http::request_parser<http::empty_body>> parser_;
  Phase phase_ = Phase::kAwaitingRequest;
  Clock::time_point awaiting_since_ = Clock::now();
  bool keeps_alive_ = false;
  bool omits_body_ = false;
  bool has_sent_head_ = false;
  bool is_writing_ = false;
  std::string head_;
  Reply reply_;
};

}  // namespace

void serve_http(Port& port, Socket socket, std::string address) {
  const auto connection =
      std::make_shared<HttpConnection>(port, std::move(socket), std::move(address));
  port.connections.insert(connection);
  connection->start();
}

}  // namespace rigcast::web
