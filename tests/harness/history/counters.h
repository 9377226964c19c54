#pragma once

#include <fmt/format.h>

#include <array>
#include <cstdint>
#include <map>
#include <string>

#include "client/client.h"
#include "rigcast/v1/pose_service.pb.h"
#include "rigcast/v1/watch_service.pb.h"

// A rig of unbounded sliders, whose pose is as plain as a map of numbers.
namespace rigcast::test {

using Counters = std::map<std::string, double>;

// In the order of the packed pose.
inline constexpr std::array kCounterNames = {"a", "b", "c", "d", "e", "f"};

inline std::string counters_rig() {
  std::string text = "nodes { name: 'base' }\n";
  for (const char* name : kCounterNames) {
    text += fmt::format(
        "nodes {{ name: '{0}' parent: 'base' "
        "joint {{ name: '{0}' prismatic {{ axis {{ x: 1 }} }} }} }}\n",
        name);
  }
  return text;
}

struct CountersAt {
  std::uint64_t revision = 0;
  Counters values;

  bool operator==(const CountersAt&) const = default;
};

inline CountersAt counters_in(const v1::GetPoseResponse& reply) {
  CountersAt state{.revision = reply.revision()};
  for (const auto& [name, joint] : reply.joints()) state.values[name] = joint.value();
  return state;
}

inline CountersAt counters_in(const v1::WatchRigResponse& message) {
  CountersAt state{.revision = message.revision()};
  for (int i = 0; i < message.pose_size(); ++i) state.values[kCounterNames.at(i)] = message.pose(i);
  return state;
}

inline CountersAt read_counters(const client::Client& client, const std::string& rig,
                                const client::CallOptions& options = {}) {
  v1::GetPoseRequest request;
  request.set_rig(rig);
  return counters_in(client.call<v1::GetPoseResponse>(request, options));
}

inline v1::UpdatePoseRequest set_counters(const std::string& rig, const Counters& values) {
  v1::UpdatePoseRequest request;
  request.set_rig(rig);
  for (const auto& [name, value] : values) (*request.mutable_joints())[name].set_value(value);
  return request;
}

inline std::uint64_t submit(const client::Client& client, const v1::UpdatePoseRequest& request) {
  return client.call<v1::UpdatePoseResponse>(request).revision();
}

}  // namespace rigcast::test
