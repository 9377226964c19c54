#pragma once

#include "server/main/flags.h"

namespace rigcast::server {

// Carries out `rigcast-server token ...`. It works on the file alone, whether or not a server runs.
void run_token_command(const TokenCommand& command, const std::filesystem::path& file);

}  // namespace rigcast::server
