#pragma once

#include <filesystem>
#include <string>

namespace rigcast::bench {

// The least that a gRPC server can do to move the same bytes: one thread, no rigs, no solver, no
// access check. Each Drag step is answered, and sends one state, serialised once, to every WatchRig
// stream that has credit; a busy stream gets only the latest. Any other call gets a fixed reply.
//
// `samples` holds the three messages, as the real server sent them, in the files `state`, `step`
// and `reply`. Serves until killed.
void run_bare_server(const std::string& address, const std::filesystem::path& samples);

}  // namespace rigcast::bench
