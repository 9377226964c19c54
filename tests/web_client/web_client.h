#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rigcast/v1/web.pb.h"

struct ssl_st;

// A client of the web port that blocks. It shares no code with the server, and can send what no
// browser would. Whatever waits throws once patience runs out.
namespace rigcast::test {

using Headers = std::map<std::string, std::string>;

struct HttpReply {
  int status = 0;   // 0 if the server hung up.
  Headers headers;  // By names in lower case.
  std::string body;
};

// A connection to a port on 127.0.0.1. With TLS it takes any certificate.
class HttpLink {
 public:
  explicit HttpLink(const std::string& address, bool tls = false);
  ~HttpLink();
  HttpLink(const HttpLink&) = delete;
  HttpLink& operator=(const HttpLink&) = delete;

  // Host is filled in unless it is given.
  HttpReply request(const std::string& path, Headers headers = {}, std::string_view verb = "GET");
  // Asks for a WebSocket.
  HttpReply upgrade(Headers headers = {});
  HttpReply read_reply(bool has_body = true);

  // A server that has hung up shows in the next read.
  void write(std::string_view bytes);
  // Nothing if the server hangs up first.
  std::optional<std::string> read(std::size_t size);

 private:
  bool read_more();

  std::string address_;
  int socket_ = -1;
  std::shared_ptr<ssl_st> tls_;
  std::string unread_;
};

// All that the server sent for one call.
struct WebOutcome {
  std::vector<std::string> responses;
  v1::WebStatus status;
};

class WebClient {
 public:
  struct Options {
    std::string token{};
    std::string user{};
    bool tls = false;
    bool says_hello = true;
  };
  enum Opcode : std::uint8_t { kText = 1, kBinary = 2, kClose = 8, kPing = 9, kPong = 10 };

  WebClient(const std::string& address, const Options& options);
  explicit WebClient(const std::string& address) : WebClient(address, Options()) {}

  // `method` is as in "PoseService/GetPose". Returns the call's number.
  std::uint32_t begin(std::string_view method, const google::protobuf::MessageLite& request);
  void send(std::uint32_t call, const google::protobuf::MessageLite& request);
  void half_close(std::uint32_t call);
  void cancel(std::uint32_t call);

  // These keep the frames of other calls for later, and throw if the socket closes. The first also
  // throws if the call ends.
  template <class Response>
  Response read(std::uint32_t call) {
    Response response;
    response.ParseFromString(read_response(call));
    return response;
  }
  WebOutcome finish(std::uint32_t call);

  // Reads to the end, and returns the close code, or 0 if the server just hung up.
  int await_close();

  void send_frame(const v1::ClientFrame& frame) { send_message(frame.SerializeAsString()); }
  void send_message(std::string_view bytes, Opcode opcode = kBinary);
  [[nodiscard]] HttpLink& link() { return link_; }

 private:
  // It answers pings on the way. Nothing once the socket has closed.
  std::optional<std::string> read_message();
  v1::ServerFrame read_frame(std::uint32_t call);
  std::string read_response(std::uint32_t call);

  HttpLink link_;
  std::uint32_t last_call_ = 0;
  std::multimap<std::uint32_t, v1::ServerFrame> kept_;
  int close_code_ = 0;
};

}  // namespace rigcast::test
