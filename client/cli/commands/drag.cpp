#include "client/drag.h"

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>

#include "cli/command.h"
#include "cli/goals.h"
#include "cli/input.h"
#include "cli/output.h"
#include "model/error.h"

namespace rigcast::cli {
namespace {

constexpr std::size_t kMaxLineBytes = 1 << 16;
constexpr int kPollMs = 100;
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

// Dying would break the stream, and a broken stream commits.
std::atomic<bool> interrupted = false;

// Standard input, a line at a time, without blocking on it once there is no point.
class InputLines {
 public:
  // Nothing at the end of the input, on a signal, or once the drag has failed.
  std::optional<std::string> next(const client::Drag& drag) {
    while (!interrupted && !drag.done()) {
      const auto end = pending_.find('\n');
      if (end != std::string::npos) {
        std::string line = pending_.substr(0, end);
        pending_.erase(0, end + 1);
        return line;
      }
      if (ended_) break;
      if (pending_.size() > kMaxLineBytes) refuse("a line is longer than {} bytes", kMaxLineBytes);
      read_more();
    }
    return std::nullopt;
  }

 private:
  void read_more() {
    pollfd input{.fd = STDIN_FILENO, .events = POLLIN, .revents = 0};
    if (poll(&input, 1, kPollMs) <= 0) return;
    std::array<char, 4096> block{};
    const ssize_t size = read(STDIN_FILENO, block.data(), block.size());
    ended_ = size <= 0;
    pending_ += ended_ ? std::string_view("\n") : std::string_view(block.data(), size);
  }

  std::string pending_;
  bool ended_ = false;
};

bool lacks_position(const v1::Goal& goal) { return !target_shape(goal).vector; }

// A row holds either just the positions that no flag gave, or every target.
v1::SolveIkRequest with_row(v1::SolveIkRequest problem, std::span<const double> row) {
  if (std::ssize(row) != 3 * std::ranges::count_if(problem.goals(), lacks_position)) {
    fit_goals_to_width(problem, row.size());
    set_targets(problem, row);
    return problem;
  }
  for (v1::Goal& goal : *problem.mutable_goals()) {
    if (!lacks_position(goal)) continue;
    *goal.mutable_pose()->mutable_position() = to_vector(row);
    row = row.subspan(3);
  }
  return problem;
}

// Returns whether the drag is to be kept.
bool send_steps(client::Drag& drag, const v1::SolveIkRequest& problem) {
  InputLines input;
  for (std::size_t number = 1; const auto text = input.next(drag); ++number) {
    std::string_view line = trim(*text);
    if (line.starts_with(kByteOrderMark)) line.remove_prefix(kByteOrderMark.size());
    if (line == "cancel") return false;
    if (line.empty() || line.starts_with('#')) continue;
    const std::string place = fmt::format("line {}", number);
    const std::vector<double> row = parse_numbers(line, place);
    v1::DragRequest step;
    try {
      *step.mutable_problem() = with_row(problem, row);
    } catch (const Error& error) {
      refuse("{}: {}", place, error.what());
    }
    drag.move(std::move(step));
  }
  return !interrupted;
}

int run_drag(Invocation& in) {
  const v1::SolveIkRequest problem = read_problem(in);
  if (problem.goals().empty()) refuse("name the node to drag, as in 'rigcast drag arm tool'");
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, [](int) { interrupted = true; });

  client::Drag drag(in.client(), in.rig());
  if (!send_steps(drag, problem)) drag.cancel();
  if (interrupted) return kExitFailure;
  v1::DragResponse reply = drag.finish();
  if (const auto latest = drag.latest(); latest && latest->has_answer()) {
    *reply.mutable_answer() = latest->answer();
    *reply.mutable_pins() = latest->pins();
  }
  const v1::Outcome outcome = reply.answer().outcome();
  report_change(in, reply, reply.committed() ? "dragged; " + show_outcome(outcome) : "no change",
                reply.revision());
  return reply.committed() && outcome != v1::OUTCOME_REACHED ? kExitNotReached : 0;
}

}  // namespace

Commands drag_commands() {
  return {{"drag",
           "Follow lines of X,Y,Z[,QX,QY,QZ,QW] on standard input, as one change",
           rig_parameter() + goal_parameters() + solver_parameters(),
           {"drag arm tool < targets.txt      # the end of the input commits",
            "drag man left --and right       # six numbers a line; Ctrl-C or 'cancel' discards"},
           run_drag}};
}

}  // namespace rigcast::cli
