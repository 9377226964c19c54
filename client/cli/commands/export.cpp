#include "client/export.h"

#include <fmt/format.h>

#include "client/cli/command.h"
#include "client/cli/output/output.h"
#include "common/files/locate.h"

namespace rigcast::cli {
namespace {

int run_export(Invocation& in) {
  in.exclude("--clip", {"--no-clips"});
  const std::string file = in.text("FILE");
  auto request = in.request<v1::ExportRigRequest>();
  for (const std::string& clip : in.texts("--clip")) request.add_clips(clip);
  request.set_no_clips(in.has("--no-clips"));
  request.set_rest_pose(in.has("--rest"));
  if (in.has("--fps")) request.set_frame_rate(in.number("--fps"));
  request.set_keep_axes(in.has("--keep-axes"));
  request.set_rotation_order(in.text("--rotation-order"));
  request.set_degrees(in.angle_unit_rad() != 1 && files::extension_of(file) == ".csv");

  const client::ExportResult result = client::export_rig(in.client(), file, request);
  print_warnings(result.summary.warnings());
  if (in.json()) {
    print_json(result.summary);
    return 0;
  }
  const std::size_t assets = result.written.size() - 1;
  const std::string beside = assets == 0 ? ""
                                         : fmt::format(" and {} in {}", plural(assets, "file"),
                                                       result.written[0].parent_path().string());
  print_line(fmt::format("wrote {}{}, from revision {}", file, beside, result.summary.revision()));
  return 0;
}

}  // namespace

Commands export_commands() {
  return {
      {"export",
       "Write a rig, its pose and its clips to a file",
       rig_parameter() +
           Parameters{{"FILE", "Its extension gives the format: .rig, .urdf, .glb, .bvh or .csv"},
                      {"--clip NAME...", "The clip to write; may be repeated for .glb"},
                      {"--no-clips", "Leave out every clip, and write just the pose"},
                      {"--rest", "Write the rest pose, not the current one"},
                      {"--fps RATE", "Sample clips at this many frames a second"},
                      {"--keep-axes", ".glb: do not convert to Y up and metres"},
                      {"--rotation-order ORDER", ".bvh: of the rotation channels. Default: ZXY"}},
       {"export arm arm.glb", "export arm arm.urdf",
        "export humanoid walk.bvh --clip walk --fps 30", "export humanoid wave.csv --clip wave"},
       run_export},
  };
}

}  // namespace rigcast::cli
