#pragma once

#include "server/main/flags.h"

namespace rigcast::server {

// Runs the server until it is sent SIGINT or SIGTERM.
void serve(const Flags& flags);

}  // namespace rigcast::server
