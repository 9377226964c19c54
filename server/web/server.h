#pragma once

#include <memory>
#include <string>

#include "server/api/backend.h"
#include "server/web/options.h"

namespace rigcast::web {

// Serves the page, assets and the whole API to browsers, as proto/rigcast/v1/web.proto lays out.
// One thread does all input and output and runs the sessions; handlers that may block get others.
class Server {
 public:
  // Takes the port, but answers nobody yet. Throws if it cannot listen, or has no page to serve.
  Server(const api::Backend& backend, const Options& options);
  // Ends streams, gives other calls a moment to finish, and cancels the rest.
  ~Server();
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;

  // With the port that was picked.
  [[nodiscard]] const std::string& address() const { return address_; }
  [[nodiscard]] const api::PageAddress& page_address() const { return page_address_; }

  void start();

 private:
  class Listener;

  std::unique_ptr<Listener> listener_;
  std::string address_;
  api::PageAddress page_address_;
};

}  // namespace rigcast::web
