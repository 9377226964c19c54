#pragma once

#include <memory>
#include <string>

#include "server/api/method.h"

namespace rigcast::cluster {

// Whether only a rig's owner can serve the method. Any server computes the others itself.
bool runs_at_owner(const api::Method& method);

// Empty if it names none.
std::string rig_named_by(const api::Message& request);

// A copy with a fresh request id. Null if the request has one, or cannot have one.
std::unique_ptr<api::Message> with_request_id(const api::Message& request);

}  // namespace rigcast::cluster
