#include "client/watch.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <optional>
#include <span>
#include <utility>

#include "client/cli/command.h"
#include "client/cli/flags/animation.h"
#include "client/cli/joints.h"
#include "client/cli/output/output.h"
#include "common/base/error.h"

namespace rigcast::cli {
namespace {

template <class Items, class Name>
std::string list_names(const Items& items, Name name_of) {
  std::vector<std::string> names;
  names.reserve(items.size());
  for (const auto& item : items) names.push_back(std::invoke(name_of, item));
  return names.empty() ? "none" : fmt::to_string(fmt::join(names, ", "));
}

std::string show_deformed(const v1::DeformationList& list) {
  return "deformed: " + list_names(list.meshes(), [](const v1::MeshDeformation& mesh) {
           return fmt::format("{} ({}, weights {:.3g})", mesh.node(),
                              plural(mesh.handles_size(), "handle"),
                              fmt::join(mesh.weights(), " "));
         });
}

std::string show_streams(const v1::JointStreamList& list) {
  return "streaming: " + list_names(list.streams(), [](const v1::JointStreamList::Stream& stream) {
           std::string text = stream.user() + (stream.quiet() ? " (quiet)" : "");
           if (stream.joints_beyond_limits().empty()) return text;
           return fmt::format("{} (beyond limits: {})", text,
                              fmt::join(stream.joints_beyond_limits(), ", "));
         });
}

// Prints each state as what differs from the one before.
class StatePrinter {
 public:
  explicit StatePrinter(Invocation& invocation) : invocation_(invocation) {}

  void print(const v1::WatchRigResponse& state) {
    const auto say = [&state](const std::string& text) {
      print_line(fmt::format("revision {}  {}", state.revision(), text));
    };
    if (state.deleted()) {
      say(fmt::format("there is no rig '{}'; waiting for one", invocation_.rig()));
      return;
    }
    if (state.has_snapshot()) {
      describe(state.snapshot());
      say(fmt::format("{}: {}", state.snapshot().name(),
                      plural(state.snapshot().node_count(), "node")));
    }
    std::vector<double> pose(state.pose().begin(), state.pose().end());
    if (const std::string moved = moved_joints(pose); !moved.empty()) say(moved);
    pose_ = std::move(pose);
    if (state.has_presence()) {
      say("watching: " + list_names(state.presence().users(), &v1::Presence::User::name));
    }
    const auto say_if_new = [&](std::string& last, const std::string& text) {
      if (std::exchange(last, text) != text) say(text);
    };
    say_if_new(playback_, state.has_playback() ? show(state.playback()) : "stopped");
    if (state.has_pins()) {
      say_if_new(pins_, "pins: " + list_names(state.pins().pins(), &v1::Pin::name));
    }
    if (state.has_deformations()) say_if_new(deformed_, show_deformed(state.deformations()));
    // A snapshot leaves these two out when they are empty.
    if (state.has_joint_streams() || state.has_snapshot()) {
      say_if_new(streams_, show_streams(state.joint_streams()));
    }
    if (state.has_markers() || state.has_snapshot()) {
      say_if_new(markers_,
                 "markers: " + list_names(state.markers().markers(), &v1::MarkerInfo::name));
    }
    if (state.has_drags()) {
      say_if_new(drags_,
                 "dragging: " + list_names(state.drags().drags(), &v1::DragList::Drag::user));
    }
  }

 private:
  // If the rig has changed again meanwhile, another snapshot is on its way.
  void describe(const v1::RigInfo& snapshot) {
    pose_.clear();
    try {
      layout_.emplace(invocation_);
    } catch (const client::RpcError& error) {
      if (error.code() != grpc::NOT_FOUND && error.code() != grpc::UNAVAILABLE) throw;
      return;
    }
    if (layout_->description().rig().structure_hash() != snapshot.structure_hash()) layout_.reset();
  }

  [[nodiscard]] std::string moved_joints(std::span<const double> pose) const {
    if (!layout_) return "";
    std::vector<std::string> moved;
    for (const v1::NodeInfo& node : layout_->description().nodes()) {
      const v1::JointLayout& joint = node.layout();
      if (joint.width() == 0) continue;
      const auto values = pose.subspan(joint.offset(), joint.width());
      if (pose_.empty() || !std::equal(values.begin(), values.end(), &pose_[joint.offset()])) {
        moved.push_back(fmt::format("{}: {}", joint.joint(), layout_->show_packed(joint, values)));
      }
    }
    return fmt::to_string(fmt::join(moved, "  "));
  }

  Invocation& invocation_;
  std::optional<RigLayout> layout_;
  std::vector<double> pose_;
  std::string playback_ = "stopped";
  std::string pins_ = "pins: none";
  std::string deformed_ = "deformed: none";
  std::string drags_ = "dragging: none";
  std::string streams_ = "streaming: none";
  std::string markers_ = "markers: none";
};

int run_watch(Invocation& in) {
  const std::uint64_t limit = in.has("--count") ? in.count("--count") : UINT64_MAX;
  if (limit == 0) refuse("--count must be at least 1");
  StatePrinter printer(in);
  std::uint64_t printed = 0;
  bool told_of_loss = false;
  const auto on_state = [&](const v1::WatchRigResponse& state) {
    told_of_loss = false;
    if (in.json()) {
      print_json(state);
    } else {
      printer.print(state);
    }
    flush_output();
    return ++printed < limit;
  };
  const auto on_lost = [&](const client::RpcError& error) {
    if (!std::exchange(told_of_loss, true)) print_note(fmt::format("{}; waiting", error.what()));
  };
  client::watch(in.client(), in.rig(), on_state, {.wait = in.has("--wait"), .on_lost = on_lost});
  return 0;
}

}  // namespace

Commands watch_commands() {
  return {{"watch",
           "Print a rig's changes as they happen, across restarts of the server",
           rig_parameter() + Parameters{{"--count N", "Stop after this many states"},
                                        {"--wait", "Wait for the server and the rig to appear"}},
           {"watch arm --degrees", "watch arm --json --count 1"},
           run_watch}};
}

}  // namespace rigcast::cli
