#include "client/styles.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "client/cli/command.h"
#include "client/cli/flags/input.h"
#include "client/cli/output/output.h"
#include "common/base/error.h"

namespace rigcast::cli {
namespace {

// --from and --to describe the --clip before them, or the first if they come before all.
void read_clip_ranges(const Invocation& in, v1::TrainStyleRequest& request) {
  in.need("--from", "--clip");
  in.need("--to", "--clip");
  for (const std::string& clip : in.texts("--clip")) request.add_clips()->set_name(clip);
  int clips_seen = 0;
  for (const Argument& argument : in.arguments()) {
    if (argument.name == "--clip") ++clips_seen;
    const bool is_start = argument.name == "--from";
    if (!is_start && argument.name != "--to") continue;
    v1::ClipRange& range = *request.mutable_clips(std::max(clips_seen - 1, 0));
    if (is_start ? range.has_start() : range.has_end()) {
      refuse("clip '{}' has {} twice; repeat --clip for a second stretch", range.name(),
             argument.name);
    }
    const double time_s = parse_number(argument.value, argument.name);
    is_start ? range.set_start(time_s) : range.set_end(time_s);
  }
}

v1::TrainStyleRequest training_request(const Invocation& in) {
  if (!in.has("--name")) refuse("give the style a name with --name");
  if (!in.has("--clip") && !in.has("--pose") && !in.has("--all-poses")) {
    refuse("say what to learn from: --clip CLIP, --pose NAME or --all-poses");
  }
  in.exclude("--all-poses", {"--pose"});
  auto request = in.request<v1::TrainStyleRequest>();
  request.set_name(in.text("--name"));
  request.set_replace(in.has("--replace"));
  read_clip_ranges(in, request);
  for (const std::string& pose : in.texts("--pose")) request.add_named_poses(pose);
  request.set_all_named_poses(in.has("--all-poses"));
  const auto setting = [&](std::string_view flag) {
    return in.has(flag) ? parse_small_count(in.text(flag), flag) : 0;
  };
  request.set_latent_dimensions(setting("--dimensions"));
  request.set_active_poses(setting("--active-poses"));
  request.set_iterations(setting("--iterations"));
  return request;
}

v1::TrainStyleResponse train_under_bar(Invocation& in, const v1::TrainStyleRequest& request) {
  constexpr int kParts = 100;
  const ProgressBar bar(kParts, "parts");
  return client::train_style(in.client(), request, [&](const v1::TrainStyleResponse& so_far) {
    bar.draw(std::lround(kParts * std::clamp(so_far.progress(), 0.0, 1.0)));
  });
}

int run_style_train(Invocation& in) {
  const v1::TrainStyleResponse reply = train_under_bar(in, training_request(in));
  const v1::StyleInfo& style = reply.style();
  return report_change(
      in, reply,
      fmt::format("trained style '{}' on {} of {}", style.name(),
                  plural(style.pose_count(), "pose"), plural(style.joint_count(), "joint")),
      reply.revision());
}

std::string show_style_sources(const v1::StyleInfo& style) {
  std::vector<std::string> sources;
  for (const v1::ClipRange& clip : style.clips()) {
    sources.push_back(
        fmt::format("{} ({:.4g} to {:.4g} s)", clip.name(), clip.start(), clip.end()));
  }
  if (style.named_pose_count() > 0) {
    sources.push_back(plural(style.named_pose_count(), "named pose"));
  }
  return fmt::to_string(fmt::join(sources, ", "));
}

int run_style_list(Invocation& in) {
  const auto reply =
      in.client().call_paged<v1::ListStylesResponse>(in.request<v1::ListStylesRequest>());
  if (in.json()) {
    print_json(reply);
    return 0;
  }
  Table table({"STYLE", "POSES", "JOINTS", "USER", "TRAINED", "FROM"});
  for (const v1::StyleInfo& style : reply.styles()) {
    table.add({style.name(), fmt::to_string(style.pose_count()),
               fmt::to_string(style.joint_count()), style.user(), show(style.time()),
               show_style_sources(style)});
  }
  table.print();
  return 0;
}

int run_style_delete(Invocation& in) {
  auto request = in.request<v1::DeleteStyleRequest>();
  request.set_name(in.text("STYLE"));
  const auto reply = in.client().call<v1::DeleteStyleResponse>(request);
  return report_change(in, reply, fmt::format("deleted style '{}'", request.name()),
                       reply.revision());
}

// Two characters a cell, which is about square.
void print_style_map(const v1::GetStyleMapResponse& map) {
  constexpr std::string_view kShades = " .:-=+*#%@";
  const int side = static_cast<int>(map.resolution());
  for (int row = side - 1; row >= 0; --row) {
    std::string line = fmt::format("{:.2f} |", (row + 0.5) / side);
    for (int column = 0; column < side; ++column) {
      const float likelihood = std::clamp(map.likelihood().at(row * side + column), 0.0F, 1.0F);
      line.append(2, kShades[std::lround(likelihood * (kShades.size() - 1))]);
    }
    print_line(line + "|");
  }
  print_line(fmt::format("   y  0{:^{}}1", "x", 2 * side - 2));
}

int run_style_map(Invocation& in) {
  constexpr std::uint32_t kTerminalResolution = 32;
  auto request = in.request<v1::GetStyleMapRequest>();
  request.set_name(in.text("STYLE"));
  if (!in.json()) request.set_resolution(kTerminalResolution);
  if (in.has("--resolution")) {
    request.set_resolution(parse_small_count(in.text("--resolution"), "--resolution"));
  }
  const auto reply = in.client().call<v1::GetStyleMapResponse>(request);
  in.json() ? print_json(reply) : print_style_map(reply);
  return 0;
}

}  // namespace

Commands style_commands() {
  const Parameters named = rig_parameter() + Parameters{{"STYLE", "The style's name"}};
  return {
      {"style",
       "Learn how a rig moves, for IK to pose it that way",
       {},
       {"style train humanoid --clip walk --name walking",
        "ik humanoid left_hand --position 0.2,0.25,0.9 --style walking"}},
      {"style train",
       "Learn a style from clips or named poses; Ctrl-C cancels",
       rig_parameter() +
           Parameters{{"--name STYLE", "The new style's name"},
                      {"--clip CLIP...", "Learn from this clip"},
                      {"--from SECONDS...", "Where to start in the --clip before it"},
                      {"--to SECONDS...", "Where to end in the --clip before it"},
                      {"--pose NAME...", "Learn from this named pose"},
                      {"--all-poses", "Learn from every named pose"},
                      {"--replace", "Replace a style of that name"},
                      {"--dimensions N", "Of the latent space, from 2 to 16"},
                      {"--active-poses N", "How many poses the model is built on, from 3 to 400"},
                      {"--iterations N", "Of the optimiser, up to 2000"}} +
           change_parameters(),
       {"style train humanoid --clip walk --name walking",
        "style train man --clip 0 --from 1 --to 6 --clip stagger --name zombie",
        "style train hand --all-poses --name grips"},
       run_style_train},
      {"style list", "List the styles", rig_parameter(), {"style list humanoid"}, run_style_list},
      {"style map",
       "Draw a style's latent space, denser where poses are likelier",
       named + Parameters{{"--resolution N", "Cells along each side. Default: 32; 64 with --json"}},
       {"style map humanoid walking", "ik humanoid --style walking --map-point 0.3,0.6 --apply"},
       run_style_map},
      {"style delete",
       "Forget a style",
       named + change_parameters(),
       {"style delete humanoid walking"},
       run_style_delete},
  };
}

}  // namespace rigcast::cli
