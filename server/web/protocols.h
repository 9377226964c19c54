#pragma once

#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/message.hpp>
#include <string>

#include "server/web/connection.h"

namespace rigcast::web {

using HttpRequest = beast::http::request<beast::http::empty_body>;

// Each adds a connection to the port. The second takes over from the first, and answers `upgrade`.
void serve_http(Port& port, Socket socket, std::string address);
void serve_websocket(Port& port, Socket socket, std::string address, const HttpRequest& upgrade);

}  // namespace rigcast::web
