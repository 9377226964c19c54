#include <algorithm>
#include <cmath>

#include "client/cli/command.h"
#include "client/cli/flags/csv_table.h"
#include "client/cli/flags/input.h"
#include "client/cli/output/output.h"
#include "common/base/error.h"
#include "rigcast/v1/marker_service.pb.h"

namespace rigcast::cli {
namespace {

// Those with these headings or, in a table without a header, all of them in order.
// The first three are a position.
std::vector<CsvColumn> marker_columns(const CsvTable& table,
                                      const std::vector<std::string>& headings) {
  const bool in_order = table.header().empty() && table.column_count() == headings.size();
  std::vector<CsvColumn> columns(headings.size());
  for (std::size_t i = 0; i < headings.size(); ++i) {
    const Quantity quantity = i < 3 ? Quantity::kLength : Quantity::kPlain;
    const std::optional<CsvColumn> column =
        in_order ? table.at(i, quantity) : table.find(headings[i], quantity);
    if (!column) refuse("{} needs the columns {}", table.name(), fmt::join(headings, ", "));
    columns[i] = *column;
  }
  return columns;
}

void read_marker_rows(Invocation& in, const std::vector<std::string>& headings,
                      google::protobuf::RepeatedField<float>& out) {
  const CsvTable table(in, "FILE");
  for (const double number : table.take_numbers(marker_columns(table, headings))) {
    out.Add(static_cast<float>(number));
  }
}

std::uint32_t packed_color(const CsvTable& table, std::size_t row, std::span<const double> rgb) {
  std::uint32_t packed = 0;
  for (const double part : rgb) {
    if (!(part >= 0 && part <= 1)) {
      refuse("{}, line {}: r, g and b run from 0 to 1", table.name(), table.line_of(row));
    }
    packed = (packed | static_cast<std::uint32_t>(std::lround(255 * part))) << 8;
  }
  return packed | 0xFF;
}

int send_markers(Invocation& in, const v1::UpdateMarkersRequest& request, std::string_view what) {
  const auto reply = in.client().call<v1::UpdateMarkersResponse>(request);
  if (in.json()) {
    print_json(reply);
  } else {
    print_line(what);
  }
  return 0;
}

int show_marker(Invocation& in, v1::Marker marker) {
  marker.set_name(in.text("NAME"));
  marker.set_node(in.text("--node"));
  if (in.has("--color")) *marker.mutable_color() = parse_color(in.text("--color"), "--color");
  auto request = in.request<v1::UpdateMarkersRequest>();
  *request.add_set() = std::move(marker);
  return send_markers(in, request, fmt::format("showing marker '{}'", in.text("NAME")));
}

int run_marker_points(Invocation& in) {
  const CsvTable table(in, "FILE");
  std::vector<std::string> headings = {"x", "y", "z"};
  if (table.find_column("r") || (table.header().empty() && table.column_count() == 6)) {
    headings.insert(headings.end(), {"r", "g", "b"});
  }
  const std::vector<double> numbers = table.take_numbers(marker_columns(table, headings));
  v1::Marker marker;
  v1::Marker::Points& points = *marker.mutable_points();
  for (std::size_t row = 0; row < table.row_count(); ++row) {
    const auto cells = std::span(numbers).subspan(row * headings.size(), headings.size());
    for (const double number : cells.first(3)) points.add_positions(static_cast<float>(number));
    if (cells.size() > 3) points.add_colors(packed_color(table, row, cells.subspan(3)));
  }
  if (in.has("--size")) points.set_size(in.number("--size"));
  return show_marker(in, std::move(marker));
}

int run_marker_lines(Invocation& in) {
  v1::Marker marker;
  read_marker_rows(in, {"x", "y", "z"}, *marker.mutable_lines()->mutable_positions());
  marker.mutable_lines()->set_in_pairs(in.has("--pairs"));
  return show_marker(in, std::move(marker));
}

int run_marker_frames(Invocation& in) {
  v1::Marker marker;
  read_marker_rows(in, {"x", "y", "z", "qx", "qy", "qz", "qw"},
                   *marker.mutable_frames()->mutable_poses());
  if (in.has("--size")) marker.mutable_frames()->set_size(in.number("--size"));
  return show_marker(in, std::move(marker));
}

int run_marker_label(Invocation& in) {
  v1::Marker marker;
  marker.mutable_label()->set_text(in.text("TEXT"));
  if (in.has("--position")) {
    *marker.mutable_label()->mutable_position() = parse_vector(in.text("--position"), "--position");
  }
  return show_marker(in, std::move(marker));
}

int run_marker_list(Invocation& in) {
  const auto reply =
      in.client().call_paged<v1::ListMarkersResponse>(in.request<v1::ListMarkersRequest>());
  if (in.json()) {
    print_json(reply);
    return 0;
  }
  Table table({"MARKER", "KIND", "COUNT", "USER"});
  for (const v1::MarkerInfo& info : reply.markers()) {
    table.add({info.name(), info.kind(), fmt::to_string(info.count()), info.user()});
  }
  table.print();
  return 0;
}

int run_marker_remove(Invocation& in) {
  if (in.has("NAME") == in.has("--all")) refuse("name the markers to remove, or give --all");
  auto request = in.request<v1::UpdateMarkersRequest>();
  request.set_clear(in.has("--all"));
  // The server passes over a name that it lacks, but a typing mistake should not go unnoticed.
  const auto there =
      in.client().call_paged<v1::ListMarkersResponse>(in.request<v1::ListMarkersRequest>());
  for (const std::string& name : in.texts("NAME")) {
    if (std::ranges::find(there.markers(), name, &v1::MarkerInfo::name) == there.markers().end()) {
      refuse("no marker '{}'; 'rigcast marker list' lists them", name);
    }
    request.add_remove(name);
  }
  return send_markers(
      in, request,
      "removed " +
          plural(request.clear() ? there.markers_size() : request.remove_size(), "marker"));
}

}  // namespace

Commands marker_commands() {
  const Parameters named =
      rig_parameter() + Parameters{{"NAME", "The marker's name; it replaces one of that name"},
                                   {"--node NODE", "It moves with this node. Default: the world"}};
  const Parameters colored = named + Parameters{{"--color R,G,B[,A]", "sRGB, from 0 to 1"}};
  return {
      {"marker",
       "Show points, lines, frames and labels to viewers; nothing is stored",
       {},
       {"marker list arm"}},
      {"marker points",
       "Show points",
       colored + Parameters{{"FILE", "CSV with x, y, z and perhaps r, g, b; - is standard input"},
                            {"--size LENGTH", "Their diameter"}},
       {"marker points arm reach targets.csv --color 0.2,0.8,0.3"},
       run_marker_points},
      {"marker lines",
       "Show a line through points",
       colored + Parameters{{"FILE", "CSV with x, y, z; - is standard input"},
                            {"--pairs", "Join the points in pairs instead"}},
       {"marker lines arm route path.csv"},
       run_marker_lines},
      {"marker frames",
       "Show frames, as three axes each",
       named + Parameters{{"FILE", "CSV with x, y, z, qx, qy, qz, qw; - is standard input"},
                          {"--size LENGTH", "The length of the axes"}},
       {"marker frames arm grasps poses.csv --size 0.05"},
       run_marker_frames},
      {"marker label",
       "Show a text",
       colored + Parameters{{"TEXT", "What it says"}, {"--position X,Y,Z", "Default: the origin"}},
       {"marker label arm note 'holding 2 kg' --node tool"},
       run_marker_label},
      {"marker list",
       "List a rig's markers",
       rig_parameter(),
       {"marker list arm"},
       run_marker_list},
      {"marker remove",
       "Remove markers",
       rig_parameter() + Parameters{{"[NAME...]", "Their names"}, {"--all", "Remove every marker"}},
       {"marker remove arm reach"},
       run_marker_remove},
  };
}

}  // namespace rigcast::cli
