#pragma once

#include <vector>

#include "server/cluster/peers/peers.h"
#include "server/live/registry.h"

namespace rigcast::cluster {

// Every rig, by name, as the database has it. Each owner adds what only it knows: the sequence, and
// any damage that it has found.
std::vector<v1::RigInfo> list_all_rigs(journal::Directory& directory, const Membership& membership,
                                       Peers& peers, state::Registry& registry);

}  // namespace rigcast::cluster
