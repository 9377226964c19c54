#include "rpc/batch_compute_fk.h"

#include <algorithm>
#include <numeric>
#include <span>
#include <string>
#include <vector>

#include "batch_fk/batch_fk.h"
#include "model/error.h"
#include "model/rotation.h"
#include "model/validate.h"
#include "rpc/batching.h"

namespace rigcast::rpc {
namespace {

// No names is all of them.
std::vector<int> indices_of(const google::protobuf::RepeatedPtrField<std::string>& names,
                            const NameIndex& index, std::size_t count) {
  std::vector<int> indices(names.empty() ? count : 0);
  std::iota(indices.begin(), indices.end(), 0);
  for (const std::string& name : names) indices.push_back(index.at(name));
  return indices;
}

void require_settable_once(const Skeleton& skeleton, const std::vector<int>& joints) {
  std::vector<bool> seen(skeleton.joints.size());
  for (const int index : joints) {
    const SkeletonJoint& joint = skeleton.joints[index];
    if (joint.leader >= 0) {
      refuse("joint '{}' follows '{}'; give that one instead", joint.name,
             skeleton.joints[joint.leader].name);
    }
    if (joint.width == 0) refuse("joint '{}' is fixed, and has no value", joint.name);
    if (seen[index]) refuse("joint '{}' is named twice", joint.name);
    seen[index] = true;
  }
}

std::vector<std::size_t> quaternion_columns(const Skeleton& skeleton,
                                            const std::vector<int>& joints) {
  std::vector<std::size_t> columns;
  std::size_t column = 0;
  for (const int index : joints) {
    const Slice rotation = channel_slice(skeleton.joints[index], Channel::kRotation);
    if (rotation.width > 0) columns.push_back(column + rotation.offset);
    column += skeleton.joints[index].width;
  }
  return columns;
}

// Refuses bad numbers, naming the row, and normalises quaternions.
void clean_rows(std::span<double> values, std::size_t width, std::size_t first_row,
                const std::vector<std::size_t>& quaternions) {
  for (std::size_t row = 0; row * width < values.size(); ++row) {
    try {
      require_finite(values.subspan(row * width, width), "a value");
      for (const std::size_t column : quaternions) {
        Eigen::Map<Eigen::Quaterniond> rotation(&values[row * width + column]);
        rotation = unit_quaternion(rotation);
      }
    } catch (const Error& error) {
      fail(error.code(), "row {}: {}", first_row + row, error.what());
    }
  }
}

}  // namespace

void batch_compute_fk(const state::Snapshot& now, const v1::BatchComputeFkRequest& request,
                      const std::function<bool()>& cancelled,
                      v1::BatchComputeFkResponse& response) {
  const Skeleton& skeleton = now.skeleton();
  const auto joints =
      indices_of(request.joint_names(), skeleton.joint_index, skeleton.joints.size());
  if (!request.joint_names().empty()) require_settable_once(skeleton, joints);
  const auto nodes = indices_of(request.nodes(), skeleton.node_index, skeleton.nodes.size());
  const std::size_t bytes_per_row = nodes.size() * batch_fk::kFrameWidth * sizeof(double);
  require_rows_fit(1, bytes_per_row, 0);

  const BatchFk fk(skeleton, *now.pose, joints, nodes);
  const std::span<const double> values(request.values().data(), request.values().size());
  const std::size_t width = fk.values_width();
  if (width == 0) refuse("no joint moves, so there is nothing for rows to give; use ComputeFk");
  if (values.size() % width != 0) {
    refuse("the {} numbers in `values` are not whole rows; these joints take {} in each",
           values.size(), width);
  }
  const std::size_t count = values.size() / width;

  state::stamp(now, response);
  for (const int node : nodes) response.add_nodes(skeleton.nodes[node].name);
  require_rows_fit(count, bytes_per_row, response.ByteSizeLong());
  response.mutable_frames()->Resize(static_cast<int>(count * fk.frames_width()), 0);
  double* frames = response.mutable_frames()->mutable_data();

  const std::vector<std::size_t> quaternions = quaternion_columns(skeleton, joints);
  run_batch(count, RowOrder::kAny, cancelled, [&]() -> RowWorker {
    return [&, lanes = fk, slice = std::vector<double>()](
               std::size_t first, std::size_t rows, const std::function<bool()>& stopped) mutable {
      // A few rows at a time, as one row of a very deep rig takes milliseconds.
      constexpr std::size_t kRowsPerPoll = 32;
      for (std::size_t row = first; row < first + rows && !stopped(); row += kRowsPerPoll) {
        const std::size_t some = std::min(kRowsPerPoll, first + rows - row);
        slice.assign(values.begin() + row * width, values.begin() + (row + some) * width);
        clean_rows(slice, width, row, quaternions);
        lanes.run(slice, {frames + row * lanes.frames_width(), some * lanes.frames_width()});
      }
    };
  });
}

}  // namespace rigcast::rpc
