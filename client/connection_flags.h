#pragma once

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "client/client.h"

namespace rigcast::client {

// The flags that every client program takes. Inline, so that CLI11 is compiled once a program.
inline void add_connection_flags(CLI::App& app, ConnectOptions& options) {
  const auto add = [&app](const char* flag, const char* value, const std::string& help, auto& to) {
    app.add_option_function<std::string>(
           flag, [&to](const std::string& text) { to = text; }, help)
        ->type_name(value)
        ->group("Connection");
  };
  add("--server", "HOST:PORT",
      std::string("Or several, with commas. Default: $RIGCAST_SERVER, else ") + kDefaultServer,
      options.server);
  add("--token", "TOKEN", "Access token. Default: $RIGCAST_TOKEN, which ps does not show",
      options.token);
  app.add_flag_callback(
         "--tls", [&options] { options.tls = true; }, "Connect with TLS")
      ->group("Connection");
  add("--ca-file", "FILE", "Trust these PEM certificates; implies --tls", options.ca_file);
  add("--user", "NAME", "Your name, where no token gives one. Default: the login name",
      options.user);
}

}  // namespace rigcast::client
