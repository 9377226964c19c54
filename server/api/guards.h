#pragma once

#include "server/api/method.h"

namespace rigcast::api {

// Wraps a handler of any kind in what holds for every method on every transport: each request
// passes through a Scope, and each session counts against the server's limit on open streams.
Method::Handler guarded(Method::Handler handler);

}  // namespace rigcast::api
