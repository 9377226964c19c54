#include "client/watch.h"

#include <grpcpp/grpcpp.h>

#include "client/retry.h"
#include "rigcast/v1/watch_service.grpc.pb.h"

namespace rigcast::client {
namespace {

// One message on its way while another is handled; more would only queue stale poses.
constexpr int kCredits = 2;

// Adds a piece to `state`, and returns whether that made it whole.
bool assemble(v1::WatchRigResponse& piece, v1::WatchRigResponse& state) {
  if (state.more()) {
    state.mutable_pose()->MergeFrom(piece.pose());
    state.set_more(piece.more());
  } else {
    state.Swap(&piece);
  }
  return !state.more();
}

// Runs one stream. OK means that the handler ended it.
grpc::Status follow_stream(Attempt& attempt, const v1::WatchRigRequest& opening,
                           const StateHandler& on_state) {
  v1::WatchService::Stub stub(attempt.channel());
  const auto stream = stub.WatchRig(attempt.context());
  stream->Write(opening);

  v1::WatchRigRequest credit;
  credit.set_credits(1);
  v1::WatchRigResponse state;
  for (v1::WatchRigResponse piece; stream->Read(&piece);) {
    attempt.note_open();
    if (assemble(piece, state) && !on_state(state)) return grpc::Status::OK;
    stream->Write(credit);
  }
  const grpc::Status status = stream->Finish();
  return status.ok() ? grpc::Status(grpc::UNAVAILABLE, "the stream ended") : status;
}

}  // namespace

void watch(const Client& client, const std::string& rig, const StateHandler& on_state,
           const WatchOptions& options) {
  v1::WatchRigRequest opening;
  opening.set_rig(rig);
  opening.set_credits(kCredits);
  opening.set_wait(options.wait);
  const auto handle = [&](const v1::WatchRigResponse& state) {
    opening.set_wait(true);  // A restarted server may not have the rig yet.
    return on_state(state);
  };

  Route route(client, {.stop = options.stop});
  while (true) {
    const grpc::Status status =
        route.run([&](Attempt& attempt) { return follow_stream(attempt, opening, handle); });
    if (status.ok() || options.stop.stop_requested()) return;
    try {
      route.check(status);
    } catch (const RpcError& error) {
      if (!opening.wait() || !worth_reconnecting(error.code())) throw;
      if (options.on_lost) options.on_lost(error);
    }
    route.pause();
  }
}

}  // namespace rigcast::client
