#include "tests/web_client/web_client.h"

#include <arpa/inet.h>
#include <fmt/format.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <openssl/ssl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <stdexcept>
#include <system_error>

#include "common/base/address.h"
#include "common/base/text.h"
#include "tests/harness/wait.h"

namespace rigcast::test {
namespace {

std::uint64_t from_big_endian(std::string_view bytes) {
  std::uint64_t number = 0;
  for (const char byte : bytes) number = number << 8 | static_cast<unsigned char>(byte);
  return number;
}

std::string big_endian(std::uint64_t number, int width) {
  std::string bytes;
  for (int shift = 8 * (width - 1); shift >= 0; shift -= 8) {
    bytes += static_cast<char>(number >> shift);
  }
  return bytes;
}

v1::ClientFrame frame_for(std::uint32_t call) {
  v1::ClientFrame frame;
  frame.set_call(call);
  return frame;
}

}  // namespace

HttpLink::HttpLink(const std::string& address, bool tls)
    : address_(address), socket_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  sockaddr_in where{};
  where.sin_family = AF_INET;
  where.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  where.sin_port = htons(parse_address(address).value().port);
  const timeval patience{.tv_sec = kPatience.count()};
  const int on = 1;
  setsockopt(socket_, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
  setsockopt(socket_, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
  setsockopt(socket_, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  if (connect(socket_, reinterpret_cast<sockaddr*>(&where), sizeof where) != 0) {
    throw std::system_error(errno, std::generic_category(), "connecting to " + address);
  }
  if (!tls) return;
  const std::shared_ptr<SSL_CTX> context(SSL_CTX_new(TLS_client_method()), SSL_CTX_free);
  tls_.reset(SSL_new(context.get()), SSL_free);
  SSL_set_fd(tls_.get(), socket_);
  if (SSL_connect(tls_.get()) != 1) throw std::runtime_error("no TLS at " + address);
}

HttpLink::~HttpLink() { close(socket_); }

HttpReply HttpLink::request(const std::string& path, Headers headers, std::string_view verb) {
  headers.emplace("Host", address_);
  std::string text = fmt::format("{} {} HTTP/1.1\r\n", verb, path);
  for (const auto& [name, value] : headers) text += fmt::format("{}: {}\r\n", name, value);
  write(text + "\r\n");
  return read_reply(verb != "HEAD");
}

HttpReply HttpLink::upgrade(Headers headers) {
  headers.insert({{"Connection", "Upgrade"},
                  {"Upgrade", "websocket"},
                  {"Sec-WebSocket-Version", "13"},
                  {"Sec-WebSocket-Key", "c2l4dGVlbiBsZXR0ZXJzLg=="}});
  return request("/ws", std::move(headers));
}

HttpReply HttpLink::read_reply(bool has_body) {
  while (unread_.find("\r\n\r\n") == std::string::npos) {
    if (!read_more()) return {};
  }
  const std::string head = *read(unread_.find("\r\n\r\n") + 4);
  std::string_view lines = head;
  HttpReply reply{.status = std::stoi(std::string(take_line(lines).substr(9)))};
  for (auto line = take_line(lines); !line.empty(); line = take_line(lines)) {
    const std::size_t colon = line.find(':');
    reply.headers[lower_case(line.substr(0, colon))] = trim(line.substr(colon + 1));
  }
  if (has_body && reply.status != 304 && reply.headers.contains("content-length")) {
    reply.body = read(std::stoul(reply.headers["content-length"])).value();
  }
  return reply;
}

void HttpLink::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t sent = tls_ ? SSL_write(tls_.get(), bytes.data(), static_cast<int>(bytes.size()))
                              : ::send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent <= 0) return;
    bytes.remove_prefix(sent);
  }
}

std::optional<std::string> HttpLink::read(std::size_t size) {
  while (unread_.size() < size) {
    if (!read_more()) return std::nullopt;
  }
  std::string bytes = unread_.substr(0, size);
  unread_.erase(0, size);
  return bytes;
}

bool HttpLink::read_more() {
  std::array<char, 16 << 10> chunk;
  errno = 0;
  const ssize_t size = tls_ ? SSL_read(tls_.get(), chunk.data(), chunk.size())
                            : ::recv(socket_, chunk.data(), chunk.size(), 0);
  if (size < 0 && errno == EAGAIN) throw std::runtime_error("the web port has gone quiet");
  if (size > 0) unread_.append(chunk.data(), size);
  return size > 0 || errno == EINTR;
}

WebClient::WebClient(const std::string& address, const Options& options)
    : link_(address, options.tls) {
  if (link_.upgrade().status != 101) throw std::runtime_error("no WebSocket at " + address);
  if (!options.says_hello) return;
  v1::ClientFrame frame;
  frame.mutable_hello()->set_token(options.token);
  frame.mutable_hello()->set_user(options.user);
  send_frame(frame);
}

std::uint32_t WebClient::begin(std::string_view method,
                               const google::protobuf::MessageLite& request) {
  v1::ClientFrame frame = frame_for(++last_call_);
  frame.set_method(fmt::format("/rigcast.v1.{}", method));
  frame.set_message(request.SerializeAsString());
  send_frame(frame);
  return last_call_;
}

void WebClient::send(std::uint32_t call, const google::protobuf::MessageLite& request) {
  v1::ClientFrame frame = frame_for(call);
  frame.set_message(request.SerializeAsString());
  send_frame(frame);
}

void WebClient::half_close(std::uint32_t call) {
  v1::ClientFrame frame = frame_for(call);
  frame.set_half_close(true);
  send_frame(frame);
}

void WebClient::cancel(std::uint32_t call) {
  v1::ClientFrame frame = frame_for(call);
  frame.set_cancel(true);
  send_frame(frame);
}

WebOutcome WebClient::finish(std::uint32_t call) {
  WebOutcome outcome;
  while (true) {
    const v1::ServerFrame frame = read_frame(call);
    if (frame.has_message()) outcome.responses.push_back(frame.message());
    outcome.status = frame.status();
    if (frame.has_status()) return outcome;
  }
}

int WebClient::await_close() {
  while (read_message()) {
  }
  return close_code_;
}

void WebClient::send_message(std::string_view bytes, Opcode opcode) {
  constexpr std::uint8_t kFinal = 0x80;
  constexpr std::uint8_t kMasked = 0x80;
  constexpr std::string_view kMask = "mask";
  std::string frame = big_endian(kFinal | opcode, 1);
  if (bytes.size() < 126) {
    frame += big_endian(kMasked | bytes.size(), 1);
  } else if (bytes.size() < 65'536) {
    frame += big_endian(kMasked | 126, 1) + big_endian(bytes.size(), 2);
  } else {
    frame += big_endian(kMasked | 127, 1) + big_endian(bytes.size(), 8);
  }
  frame += kMask;
  for (std::size_t i = 0; i < bytes.size(); ++i)
    frame += static_cast<char>(bytes[i] ^ kMask[i % 4]);
  link_.write(frame);
}

std::optional<std::string> WebClient::read_message() {
  while (const std::optional<std::string> head = link_.read(2)) {
    std::uint64_t size = head->at(1) & 0x7f;
    if (size >= 126) size = from_big_endian(link_.read(size == 126 ? 2 : 8).value_or(""));
    std::optional<std::string> payload = link_.read(size);
    const int opcode = head->at(0) & 0x0f;
    if (!payload || opcode == kBinary) return payload;
    if (opcode == kClose) close_code_ = static_cast<int>(from_big_endian(payload->substr(0, 2)));
    send_message(*payload, opcode == kPing ? kPong : kClose);
  }
  return std::nullopt;
}

v1::ServerFrame WebClient::read_frame(std::uint32_t call) {
  while (!kept_.contains(call)) {
    v1::ServerFrame frame;
    const std::optional<std::string> bytes = read_message();
    if (!bytes || !frame.ParseFromString(*bytes)) {
      throw std::runtime_error(fmt::format("the socket ended with code {}", close_code_));
    }
    const std::uint32_t number = frame.call();
    kept_.emplace(number, std::move(frame));
  }
  return std::move(kept_.extract(kept_.lower_bound(call)).mapped());
}

std::string WebClient::read_response(std::uint32_t call) {
  v1::ServerFrame frame = read_frame(call);
  if (!frame.has_message()) throw std::runtime_error("the call ended: " + frame.status().message());
  return std::move(*frame.mutable_message());
}

}  // namespace rigcast::test
