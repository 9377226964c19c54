#pragma once

#include <memory>

#include "server/api/method.h"
#include "server/cluster/routing/routes.h"

namespace rigcast::cluster {

// A session that waits until the rig which its first request names has an owner who answers. It
// then runs here, or is forwarded if `method` can run only at another server.
std::unique_ptr<api::Session> route_session(Routes& routes, const api::Method& method,
                                            const api::Call& call, api::Method::Wake wake);

}  // namespace rigcast::cluster
