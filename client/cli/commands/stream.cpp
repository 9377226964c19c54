#include <algorithm>
#include <chrono>
#include <thread>

#include "client/cli/command.h"
#include "client/cli/flags/csv_table.h"
#include "client/cli/flags/input_lines.h"
#include "client/cli/flags/joint_state_lines.h"
#include "client/cli/joints.h"
#include "client/cli/output/output.h"
#include "client/joint_stream.h"
#include "common/base/error.h"
#include "rigcast/v1/stream_service.pb.h"

namespace rigcast::cli {
namespace {

// Holds rows back until their time, counted from the first, so that a log replays as it ran.
class ReplayClock {
 public:
  void wait_for(double time_s) {
    constexpr double kLongestNapS = 0.1;
    if (!offset_s_) offset_s_ = now_s() - time_s;
    while (!InputLines::interrupted() && now_s() < time_s + *offset_s_) {
      const double nap_s = std::min(time_s + *offset_s_ - now_s(), kLongestNapS);
      std::this_thread::sleep_for(std::chrono::duration<double>(nap_s));
    }
  }

 private:
  static double now_s() {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch())
        .count();
  }

  std::optional<double> offset_s_;
};

// Also takes the units off a table's headings.
void convert_to_api_units(const RigLayout& rig, const CsvUnits& units, JointStateLine& state) {
  for (std::size_t i = 0; i < state.names.size(); ++i) {
    std::string& name = state.names[i];
    const table::Heading heading =
        rig.find_joint(name) != nullptr ? table::Heading{name, {}} : table::split_heading(name);
    const v1::JointLayout* joint = rig.find_joint(std::string(heading.name));
    if (joint == nullptr) continue;
    state.positions[i] *= in_context(
        "column", name, [&] { return units.factor(heading.unit, quantity_of(*joint, 0)); });
    name = joint->joint();
  }
}

// Returns how many states there were.
std::size_t send_states(Invocation& in, client::JointStream& stream) {
  const RigLayout rig(in);
  const CsvUnits units(in);
  InputLines input([&stream] { return stream.done(); });
  JointStateLines lines;
  ReplayClock clock;
  std::size_t count = 0;
  bool has_lines = false;
  while (const auto line = input.next()) {
    has_lines = true;
    try {
      std::optional<JointStateLine> state = lines.read(*line);
      if (!state) continue;
      convert_to_api_units(rig, units, *state);
      if (state->time_s && !in.has("--no-wait")) clock.wait_for(*state->time_s);
      stream.send(state->names, state->positions);
      ++count;
    } catch (const std::runtime_error& error) {
      refuse("{}: {}", input.place(), error.what());
    }
  }
  if (has_lines && count == 0 && !stream.done()) {
    refuse("no line is a joint state; see 'rigcast stream --help'");
  }
  return count;
}

int run_stream(Invocation& in) {
  client::JointStream stream(
      in.client(), in.rig(),
      {.on_warning = [](const std::string& warning) { print_note("warning: " + warning); },
       .on_lost =
           [](const client::RpcError& error) {
             print_note(fmt::format("{}; waiting", error.what()));
           }});
  const std::size_t count = send_states(in, stream);
  v1::StreamJointStatesResponse reply;
  reply.set_kept(in.has("--keep") && count > 0);
  if (reply.kept()) reply.set_revision(stream.keep());
  stream.finish();
  const std::string what = "streamed " + plural(count, "state");
  if (reply.kept()) return report_change(in, reply, what + " and kept the last", reply.revision());
  if (in.json()) {
    print_json(reply);
  } else {
    print_line(what);
  }
  return 0;
}

}  // namespace

Commands stream_commands() {
  return {{"stream",
           "Mirror joint states from standard input: JSON lines, or CSV under a header of joints",
           rig_parameter() +
               Parameters{
                   {"--keep", "Store the last state at the end. Default: store nothing"},
                   {"--no-wait", "Do not hold rows back until the seconds in their time column"}},
           {"stream arm < log.csv      # a header such as time,shoulder,elbow",
            R"(stream arm --keep <<< '{"name": ["elbow"], "position": [0.5]}')"},
           run_stream}};
}

}  // namespace rigcast::cli
