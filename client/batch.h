#pragma once

#include <cstddef>
#include <functional>

#include "client/client.h"
#include "rigcast/v1/collision_service.pb.h"
#include "rigcast/v1/ik_service.pb.h"
#include "rigcast/v1/kinematics_service.pb.h"

// Batches of any length, sent in pieces that fit a message and take about a second at most.
// `on_piece` gets the replies in order. Each is for the rig as it then was, and says which state
// that is. A client with several addresses sends a large batch to all of them at once, and still
// calls `on_piece` on the calling thread.
namespace rigcast::client {

void solve_ik_batch(const Client& client, v1::BatchSolveIkRequest request, std::size_t rows,
                    const std::function<void(const v1::BatchSolveIkResponse&)>& on_piece,
                    const CallOptions& options = {});

void compute_fk_batch(const Client& client, v1::BatchComputeFkRequest request, std::size_t rows,
                      const std::function<void(const v1::BatchComputeFkResponse&)>& on_piece,
                      const CallOptions& options = {});

void check_collisions_batch(
    const Client& client, v1::BatchCheckCollisionsRequest request, std::size_t rows,
    const std::function<void(const v1::BatchCheckCollisionsResponse&)>& on_piece,
    const CallOptions& options = {});

}  // namespace rigcast::client
