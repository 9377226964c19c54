#include <algorithm>
#include <span>

#include "client/batch.h"
#include "client/cli/commands/batches.h"
#include "client/cli/flags/joint_columns.h"
#include "common/base/error.h"

namespace rigcast::cli {
namespace {

constexpr int kNumbersPerFrame = 7;

void print_frames_csv(const v1::BatchComputeFkResponse& piece, bool with_header) {
  if (with_header) {
    std::vector<std::string> header;
    for (const std::string& node : piece.nodes()) {
      for (const char* part : {".x", ".y", ".z", ".qx", ".qy", ".qz", ".qw"}) {
        header.push_back(node + part);
      }
    }
    print_csv_row(header);
  }
  print_csv_numbers(std::span(piece.frames().data(), piece.frames_size()),
                    piece.nodes_size() * kNumbersPerFrame);
}

}  // namespace

int run_fk_batch(Invocation& in) {
  const CsvTable table(in, "--csv");
  const RigLayout rig(in);
  const std::vector<v1::JointLayout> joints = joints_in(table, rig);
  const std::vector<double> values = read_joint_columns(table, joints);

  auto request = in.request<v1::BatchComputeFkRequest>();
  for (const v1::JointLayout& joint : joints) request.add_joint_names(joint.joint());
  for (const std::string& node : in.texts("NODE")) request.add_nodes(node);
  request.mutable_values()->Assign(values.begin(), values.end());

  PiecePrinter printer(in, table.row_count());
  client::compute_fk_batch(
      in.client(), std::move(request), table.row_count(), [&](const auto& piece) {
        printer.print(piece, piece.frames_size() / (piece.nodes_size() * kNumbersPerFrame),
                      [&](bool with_header) { print_frames_csv(piece, with_header); });
      });
  return 0;
}

}  // namespace rigcast::cli
