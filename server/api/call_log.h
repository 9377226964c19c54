#pragma once

#include <string_view>

#include "server/api/call.h"

namespace rigcast::api {

// The server's own failures are errors, refusals of access are warnings, and the rest is debugging.
// `user` is empty if the caller was not admitted.
void log_call(const CallContext& context, std::string_view method, std::string_view user,
              const Status& status, double time_s);

// Logs a connection or a request that a transport has refused before any call began.
void log_turned_away(std::string_view peer, std::string_view reason);

// Logs what a library, such as a transport's, has to say. `fatal` means that it will now abort.
void log_library(std::string_view library, bool fatal, std::string_view message);

}  // namespace rigcast::api
