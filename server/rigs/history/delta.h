#pragma once

#include <optional>
#include <string>

#include "rigcast/internal/journal.pb.h"
#include "server/rigs/contents.h"

// Differences between states of a rig: what the journal stores and undo replays.
namespace rigcast::state {

// `from` may be empty, as before the rig was loaded.
internal::Delta difference(const Contents& from, const Contents& to);

// apply(from, difference(from, to)) is `to`, bit for bit.
Contents apply(Contents contents, const internal::Delta& delta, Structures& structures);

void apply_items(const internal::Delta& delta, Items& items);

// Names the first thing that is no longer as `delta` left it, such as "joint 'elbow'".
std::optional<std::string> first_departure(const Contents& contents, const internal::Delta& delta);

}  // namespace rigcast::state
