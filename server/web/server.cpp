#include "server/web/server.h"

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <thread>
#include <vector>

#include "common/base/address.h"
#include "server/access/exposure.h"
#include "server/api/call_log.h"
#include "server/logs/logs.h"
#include "server/web/page.h"
#include "server/web/protocols.h"
#include "server/web/workers.h"

namespace rigcast::web {
namespace {

using Tcp = asio::ip::tcp;
using Acceptor = asio::basic_socket_acceptor<Tcp, Executor>;

// For calls to finish when the server stops, and then for peers to hear of it.
constexpr std::chrono::milliseconds kCallsGrace{500};
constexpr std::chrono::milliseconds kFarewellGrace{250};

Acceptor listen_on(const Executor& executor, const Address& address) {
  try {
    const auto found = Tcp::resolver(executor).resolve(
        address.bare_host(), std::to_string(address.port), Tcp::resolver::numeric_service);
    Tcp::endpoint chosen = *found.begin();
    for (const Tcp::endpoint endpoint : found) {
      if (endpoint.address().is_v4() && !chosen.address().is_v4()) chosen = endpoint;
    }
    return {executor, chosen};
  } catch (const boost::system::system_error& error) {
    fail(ErrorCode::kUnavailable, "cannot listen on {}:{}: {}; choose another address with --web",
         address.host, address.port, error.code().message());
  }
}

// As gRPC writes it, so that the log has one form.
std::string peer_address(const TcpSocket& socket) {
  IoError ignored;
  const Tcp::endpoint peer = socket.remote_endpoint(ignored);
  const std::string host = peer.address().to_string();
  return peer.address().is_v4() ? fmt::format("ipv4:{}:{}", host, peer.port())
                                : fmt::format("ipv6:[{}]:{}", host, peer.port());
}

std::unique_ptr<Tls> tls_for(const Options& options) {
  if (options.tls_certificate.empty()) return nullptr;
  return std::make_unique<Tls>(options.tls_certificate, options.tls_key);
}

}  // namespace

class Server::Listener {
 public:
  Listener(const api::Backend& backend, const Options& options, const Address& address)
      : max_connections_(options.max_connections),
        tls_(tls_for(options)),
        sites_(options, backend.gate.uses_tokens(),
               [this](const std::string& host) { return tls_ && tls_->names(host); }),
        port_{io_.get_executor(), backend, workers_, sites_, options.peer_timeout},
        acceptor_(listen_on(io_.get_executor(), address)) {
    port_.on_connection_gone = [this] { finish_if_done(); };
  }

  ~Listener() {
    if (!thread_.joinable()) return;
    asio::post(io_, [this] { stop(); });
    thread_.join();
  }

  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;

  [[nodiscard]] Tcp::endpoint endpoint() const { return acceptor_.local_endpoint(); }

  void start() {
    on_tick({});
    thread_ = std::thread([this] { run(); });
  }

 private:
  void run() {
    while (!io_.stopped()) {
      try {
        io_.run();
      } catch (const std::exception& error) {
        // Such as a lack of memory. The connection that met it goes quiet, and so is dropped.
        logs::error("web port failed a connection", {{"error", error.what()}});
      }
    }
  }

  void accept() {
    is_accepting_ = true;
    acceptor_.async_accept(io_.get_executor(),
                           beast::bind_front_handler(&Listener::on_accepted, this));
  }

  void on_accepted(IoError error, TcpSocket socket) {
    is_accepting_ = false;
    if (port_.is_stopping) return;
    // The next tick tries again. With no descriptor left, trying at once would spin.
    if (error) return api::log_turned_away("", error.message());
    accept();
    std::string peer = peer_address(socket);
    if (port_.connections.size() >= max_connections_) {
      return api::log_turned_away(peer, "the web port has its limit of connections");
    }
    if (socket.set_option(Tcp::no_delay(true), error)) return;  // It has gone already.
    serve_http(port_, Socket(std::move(socket), tls_.get()), std::move(peer));
  }

  void on_tick(IoError /*error*/) {
    if (port_.is_stopping) return;
    after(std::min<Clock::duration>(port_.peer_timeout / 8, std::chrono::seconds(1)),
          &Listener::on_tick);
    if (!is_accepting_) accept();
    for (const auto& connection : connections()) connection->check_liveness(Clock::now());
  }

  void stop() {
    port_.is_stopping = true;
    acceptor_.close();
    after(kCallsGrace, &Listener::end_calls);
    for (const auto& connection : connections()) connection->end_sessions();
    finish_if_done();
  }

  void end_calls(IoError /*error*/) {
    if (port_.connections.empty()) return;
    after(kFarewellGrace, &Listener::drop_all);
    for (const auto& connection : connections()) connection->end_all_calls();
  }

  void drop_all(IoError /*error*/) {
    for (const auto& connection : connections()) connection->drop();
  }

  void finish_if_done() {
    if (!port_.is_stopping || !port_.connections.empty()) return;
    timer_.cancel();
    keep_running_.reset();
  }

  void after(Clock::duration delay, void (Listener::*step)(IoError)) {
    timer_.expires_after(delay);
    timer_.async_wait(beast::bind_front_handler(step, this));
  }

  // A copy, since they may leave the port.
  [[nodiscard]] std::vector<std::shared_ptr<Connection>> connections() const {
    return {port_.connections.begin(), port_.connections.end()};
  }

  const std::size_t max_connections_;
  const std::unique_ptr<Tls> tls_;
  const Sites sites_;
  asio::io_context io_{1};
  // A closed connection may still wait for a worker, and Asio would see nothing left to do.
  asio::executor_work_guard<Executor> keep_running_{io_.get_executor()};
  Workers workers_;  // They post to `io_` to the last, so they must end before it.
  Port port_;
  Acceptor acceptor_;
  asio::steady_timer timer_{io_};
  bool is_accepting_ = false;
  std::thread thread_;
};

Server::Server(const api::Backend& backend, const Options& options) {
  if (page_files().empty()) {
    fail(ErrorCode::kFailedPrecondition,
         "--web needs the page, and this program was built without it; build it again without "
         "--no-web");
  }
  const std::optional<Address> address = parse_address(options.address);
  if (!address) {
    refuse("cannot listen on '{}': give HOST:PORT, such as 127.0.0.1:7412", options.address);
  }
  listener_ = std::make_unique<Listener>(backend, options, *address);
  const Tcp::endpoint bound = listener_->endpoint();
  address_ = fmt::format("{}:{}", address->host, bound.port());

  page_address_.loopback_only =
      access::is_loopback(address_) && options.url.empty() && options.hosts.empty();
  if (!options.url.empty()) {
    page_address_.url = options.url + (options.url.ends_with('/') ? "" : "/");
    return;
  }
  const bool is_everywhere = bound.address().is_unspecified();
  if (is_everywhere) page_address_.guessed_host = machine_name();
  page_address_.url =
      fmt::format("{}://{}:{}/", options.tls_certificate.empty() ? "http" : "https",
                  is_everywhere ? page_address_.guessed_host : address->host, bound.port());
}

Server::~Server() = default;

void Server::start() { listener_->start(); }

}  // namespace rigcast::web
