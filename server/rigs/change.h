#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <utility>

#include "rigcast/v1/history_service.pb.h"
#include "server/rigs/history/fingerprint.h"
#include "server/rigs/snapshot.h"

namespace rigcast::state {

// What every request for a durable change says, whatever the change.
struct Command {
  std::string rig{};
  std::string user{};
  std::string request_id{};
  std::optional<std::uint64_t> expected_revision{};
  internal::Fingerprint fingerprint{};  // Of a request that has an id.
};

// A change that has been worked out and is still to be stored.
struct Draft {
  Contents contents{};  // Empty deletes the rig.
  std::string summary{};
  std::uint64_t target_revision = 0;
  std::string reply{};        // Kept for a retry; see Receipt.
  std::string loaded_hash{};  // For a load: of the model alone, if the contents hold more.
  // For a restore that gives up what is damaged: the version that the rig goes on from.
  std::optional<Version> mends_from{};
};

// Works a change out from the latest state, while no one else can write. It throws to refuse, and
// returns nothing if there is nothing to do.
using Compute = std::function<std::optional<Draft>(const Snapshot& now)>;

// It has no `change` if there was nothing to do.
using Receipt = internal::Receipt;

template <class Request>
Command command_of(const Request& request, std::string rig, std::string user) {
  Command command{std::move(rig), std::move(user), request.request_id()};
  if (request.has_expected_revision()) command.expected_revision = request.expected_revision();
  if (!command.request_id.empty()) command.fingerprint = fingerprint_of(request);
  return command;
}

template <class Request>
Command command_of(const Request& request, std::string user) {
  return command_of(request, request.rig(), std::move(user));
}

}  // namespace rigcast::state
