#pragma once

#include <span>

#include "server/api/method.h"

namespace rigcast::api {

// Every method of the API, with the role that it needs and its handler. Transports serve these and
// nothing else, so a method without a row is unimplemented. They last as long as the process.
std::span<const Method> methods();

// What a transport serves: those, or on one of several servers their routed forms.
inline std::span<const Method> methods_of(const Backend& backend) {
  return backend.routed_methods != nullptr ? *backend.routed_methods : methods();
}

}  // namespace rigcast::api
