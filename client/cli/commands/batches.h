#pragma once

#include <cstdint>
#include <optional>

#include "client/cli/command.h"
#include "client/cli/output/output.h"
#include "rigcast/v1/ik_service.pb.h"

// The --csv forms of fk and ik. Each prints CSV, or under --json a line for each piece.
namespace rigcast::cli {

int run_fk_batch(Invocation& in);
int run_ik_batch(Invocation& in, v1::SolveIkRequest problem);
int run_ik_path(Invocation& in, v1::SolveIkRequest problem,
                const std::optional<v1::Retiming>& retiming);

// Prints the pieces of a batch as they come, under a progress bar.
class PiecePrinter {
 public:
  PiecePrinter(Invocation& invocation, std::size_t rows)
      : json_(invocation.json()),
        is_spread_(invocation.client().addresses().size() > 1),
        bar_(rows) {}

  // `print_csv` is told whether the header is due.
  template <class Piece, class PrintCsv>
  void print(const Piece& piece, std::size_t rows, PrintCsv print_csv) {
    bar_.erase();
    const State state{piece.revision(), piece.sequence()};
    if (done_ == 0) first_ = state;
    if (has_changed(state) && !warned_) {
      print_note("warning: the rig changed during the batch; later rows start from its new pose");
      warned_ = true;
    }
    if (json_) {
      print_json(piece);
    } else {
      print_csv(done_ == 0);
    }
    done_ += rows;
    bar_.draw(done_);
  }

 private:
  struct State {
    std::uint64_t revision = 0;
    std::uint64_t sequence = 0;
  };

  // Among several servers, a sequence that goes back means only that the rig has a new owner.
  [[nodiscard]] bool has_changed(const State& state) const {
    if (!is_spread_) return state.sequence != first_.sequence;
    return state.revision != first_.revision || state.sequence > first_.sequence;
  }

  bool json_;
  bool is_spread_;
  ProgressBar bar_;
  std::size_t done_ = 0;
  State first_;
  bool warned_ = false;
};

}  // namespace rigcast::cli
