#include <algorithm>
#include <numeric>
#include <span>
#include <string>
#include <vector>

#include "common/kinematics/batch/batch_fk.h"
#include "server/api/batching.h"
#include "server/api/handlers/handlers.h"
#include "server/api/joint_rows.h"

namespace rigcast::api {
namespace {

// No names is all of them.
std::vector<int> indices_of(const google::protobuf::RepeatedPtrField<std::string>& names,
                            const NameIndex& index, std::size_t count) {
  std::vector<int> indices(names.empty() ? count : 0);
  std::iota(indices.begin(), indices.end(), 0);
  for (const std::string& name : names) indices.push_back(index.at(name));
  return indices;
}

}  // namespace

void batch_compute_fk(const Call& call, const state::Snapshot& now,
                      const v1::BatchComputeFkRequest& request,
                      v1::BatchComputeFkResponse& response) {
  const Skeleton& skeleton = now.skeleton();
  const JointRows given(skeleton, *now.pose,
                        indices_of(request.joint_names(), skeleton.joint_index, 0),
                        {request.values().data(), request.values().data() + request.values_size()});
  const auto nodes = indices_of(request.nodes(), skeleton.node_index, skeleton.nodes.size());
  const std::size_t bytes_per_row = nodes.size() * batch_fk::kFrameWidth * sizeof(double);
  require_rows_fit(1, bytes_per_row, 0);

  const BatchFk fk(skeleton, *now.pose, given.joints(), nodes);
  const std::size_t count = given.count();

  state::stamp(now, response);
  for (const int node : nodes) response.add_nodes(skeleton.nodes[node].name);
  require_rows_fit(count, bytes_per_row, response.ByteSizeLong());
  response.mutable_frames()->Resize(static_cast<int>(count * fk.frames_width()), 0);
  double* frames = response.mutable_frames()->mutable_data();

  run_batch(count, RowOrder::kAny, call.cancelled(), [&]() -> RowWorker {
    return [&, lanes = fk, slice = std::vector<double>()](
               std::size_t first, std::size_t rows, const std::function<bool()>& stopped) mutable {
      // A few rows at a time, as one row of a very deep rig takes milliseconds.
      constexpr std::size_t kRowsPerPoll = 32;
      for (std::size_t row = first; row < first + rows && !stopped(); row += kRowsPerPoll) {
        const std::size_t some = std::min(kRowsPerPoll, first + rows - row);
        given.read(row, some, slice);
        lanes.run(slice, {frames + row * lanes.frames_width(), some * lanes.frames_width()});
      }
    };
  });
}

}  // namespace rigcast::api
