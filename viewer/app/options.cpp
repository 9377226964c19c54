#include "viewer/app/options.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <sstream>
#include <vector>

#include "client/connection_flags.h"
#include "common/files/locate.h"
#include "common/model/limits.h"

namespace rigcast::viewer {
namespace {

constexpr const char* kExamples = R"(Examples:
  rigcast-viewer robot.urdf
  rigcast-viewer ur.urdf.xacro name:=ur ur_type:=ur5e
  rigcast-viewer panda
  rigcast-viewer panda --screenshot panda.png --size 1920x1080
  rigcast-viewer fox --view left --orthographic --show bones --hide grid
  rigcast-viewer panda --eye 1.5,-1,1 --target 0,0,0.4 --screenshot side.png
  rigcast-viewer humanoid --clip walk --record walk.mp4

In the window, press ? for the keys.)";

PixelSize parse_size(const std::string& text) {
  PixelSize size;
  char separator = 0;
  std::istringstream in(text);
  in >> size.width >> separator >> size.height;
  if (in.fail() || !in.eof() || (separator != 'x' && separator != 'X') ||
      std::min(size.width, size.height) < 1 ||
      std::max(size.width, size.height) > kMaxPictureSide) {
    throw CLI::ValidationError(
        "--size", fmt::format("'{}' is not WxH, such as 1280x720, with sides from 1 to {}", text,
                              kMaxPictureSide));
  }
  return size;
}

template <class Table>
std::vector<std::string> names_in(const Table& table) {
  std::vector<std::string> names;
  names.reserve(table.size());
  for (const auto& row : table) names.emplace_back(row.name);
  return names;
}

CLI::Option* add_vector(CLI::App& app, const std::string& flag, const std::string& help,
                        std::optional<Eigen::Vector3d>& to) {
  const auto store = [&to, flag](const std::string& text) {
    Eigen::Vector3d vector = Eigen::Vector3d::Zero();
    std::array<char, 2> commas{};
    std::istringstream in(text);
    in >> vector.x() >> commas[0] >> vector.y() >> commas[1] >> vector.z();
    if (in.fail() || !in.eof() || commas != std::array{',', ','} ||
        vector.cwiseAbs().maxCoeff() > kMaxMagnitude) {
      throw CLI::ValidationError(
          flag, fmt::format("'{}' is not X,Y,Z, three numbers within {:g}", text, kMaxMagnitude));
    }
    to = vector;
  };
  return app.add_option_function<std::string>(flag, store, help)
      ->type_name("X,Y,Z")
      ->group("Camera");
}

void add_camera_flags(CLI::App& app, Viewpoint& viewpoint) {
  CLI::Option* eye =
      add_vector(app, "--eye", "Where the camera is. Default: frames the rig", viewpoint.eye);
  add_vector(app, "--target", "What it looks at. Default: the selection, else the rig's middle",
             viewpoint.target);
  add_vector(app, "--up", "Up in the picture. Default: the rig's up axis", viewpoint.up);
  const auto set_view = [&viewpoint](const std::string& name) {
    viewpoint.view = std::ranges::find(kViews, name, &NamedView::name)->view;
  };
  app.add_option_function<std::string>("--view", set_view, "The side to look from")
      ->check(CLI::IsMember(names_in(kViews)))
      ->type_name("SIDE")
      ->excludes(eye)
      ->group("Camera");
  app.add_flag("--orthographic", viewpoint.orthographic, "No perspective")->group("Camera");
}

void add_toggle_flag(CLI::App& app, const std::string& flag, const std::string& help, bool shown,
                     Options& options) {
  const auto store = [&options, shown](const std::vector<std::string>& names) {
    for (const std::string& name : names) {
      options.display.*std::ranges::find(kToggles, name, &Toggle::name)->shown = shown;
      if (!shown) options.hidden.insert(name);
    }
  };
  app.add_option_function<std::vector<std::string>>(flag, store, help)
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::IsMember(names_in(kToggles)))
      ->type_name("A,B")
      ->group("Looks");
}

void add_looks_flags(CLI::App& app, Options& options) {
  add_toggle_flag(app, "--show", "Turn these on", true, options);
  add_toggle_flag(app, "--hide", "Turn these off; grid, shadows, markers and trail start on", false,
                  options);
  static const std::map<std::string, Quality> qualities{
      {"low", kLowQuality}, {"medium", kMediumQuality}, {"high", kHighQuality}};
  app.add_option_function<std::string>(
         "--quality", [&options](const std::string& name) { options.quality = qualities.at(name); },
         "Default: high, but lower in a window without a GPU")
      ->check(CLI::IsMember(qualities))
      ->type_name("LEVEL")
      ->group("Looks");
}

void add_clip_flags(CLI::App& app, Options& options) {
  CLI::Option* clip = app.add_option_function<std::string>(
      "--clip", [&options](const std::string& name) { options.clip = name; },
      "The clip for --record or --screenshot");
  CLI::Option* record = app.add_option_function<std::string>(
      "--record", [&options](const std::string& file) { options.recording = file; },
      "Write the clip as .mp4, .gif or numbered .png files, and exit");
  CLI::Option* fps = app.add_option("--fps", options.fps, "Frames a second. Default: 30");
  CLI::Option* time = app.add_option_function<double>(
      "--time", [&options](double time_s) { options.time_s = time_s; },
      "The moment for --screenshot. Default: the clip's start");
  clip->type_name("NAME")->group("Clips");
  record->type_name("FILE")->group("Clips")->needs(clip)->excludes("--screenshot");
  fps->type_name("N")->group("Clips")->needs(record);
  time->type_name("SECONDS")->group("Clips")->needs(clip)->excludes(record);
}

void add_file_flags(CLI::App& app, Options& options) {
  client::FileOptions& files = options.files;
  app.add_option("ARG", options.xacro_arguments, "name:=value, for a .xacro file")->type_name("");
  app.add_option_function<std::vector<std::string>>(
         "--package-path",
         [&files](const std::vector<std::string>& paths) {
           files.package_paths.assign(paths.begin(), paths.end());
         },
         "A package, or a folder with packages below it; may be repeated")
      ->allow_extra_args(false)
      ->type_name("DIR")
      ->group("Files");
  app.add_flag_callback(
         "--safety-limits", [&files] { files.reading.set_safety_limits(true); },
         "URDF: narrow joint limits to those of safety_controller")
      ->group("Files");
  app.add_flag_callback(
         "--keep-gltf-axes", [&files] { files.reading.set_keep_gltf_axes(true); },
         "URDF: do not turn glTF meshes from y up to z up")
      ->group("Files");
}

void check_clip_flags(const Options& options) {
  if (options.clip && !options.recording && !options.screenshot) {
    throw CLI::ValidationError("--clip", "it needs --record or --screenshot");
  }
  if (!std::isfinite(options.time_s.value_or(0))) {
    throw CLI::ValidationError("--time", "it must be a finite number");
  }
  if (!options.recording) return;
  const std::string extension = files::extension_of(options.recording->string());
  if (extension != ".mp4" && extension != ".gif" && extension != ".png") {
    throw CLI::ValidationError("--record", "end the name with .mp4, .gif or .png");
  }
  // Players slow down a GIF whose frames last less than two hundredths of a second.
  const int most_fps = extension == ".gif" ? 50 : 240;
  if (std::isnan(options.fps) || options.fps < 1 || options.fps > most_fps) {
    throw CLI::ValidationError("--fps", fmt::format("it must be from 1 to {}", most_fps));
  }
}

void check_together(const Options& options) {
  check_clip_flags(options);
  if (!options.xacro_arguments.empty() && files::extension_of(options.rig) != ".xacro") {
    throw CLI::ValidationError(options.xacro_arguments.front(),
                               "only a .xacro file takes arguments");
  }
  const Viewpoint& viewpoint = options.viewpoint;
  if (viewpoint.up && viewpoint.up->squaredNorm() == 0) {
    throw CLI::ValidationError("--up", "it must not be zero");
  }
  if (viewpoint.eye && viewpoint.eye == viewpoint.target) {
    throw CLI::ValidationError("--eye", "it must differ from --target");
  }
  if (options.screenshot && options.screenshot->has_extension() &&
      files::extension_of(options.screenshot->string()) != ".png") {
    throw CLI::ValidationError("--screenshot", "the picture is a PNG, so end its name with .png");
  }
}

}  // namespace

std::variant<Options, int> parse_options(int argc, char** argv) {
  Options options;
  CLI::App app("Shows a rig on a rigcast server as it moves.", "rigcast-viewer");
  app.footer(kExamples);
  app.set_version_flag("--version", "rigcast-viewer " RIGCAST_VERSION);
  app.add_option("RIG", options.rig,
                 "A rig's name, or a model file to load, into a private server if none answers. "
                 "Default: the server's first rig")
      ->type_name("");
  app.add_option_function<std::string>(
         "--screenshot", [&options](const std::string& file) { options.screenshot = file; },
         "Write one picture and exit; needs no display")
      ->type_name("FILE.png");
  app.add_option_function<std::string>(
         "--size", [&options](const std::string& text) { options.size = parse_size(text); },
         "Of the window or picture. Default: 1280x720")
      ->type_name("WxH");
  app.add_option("--select", options.selected_node, "Start with this node selected and centred")
      ->type_name("NODE");
  // For tests of the window, so an empty group keeps it out of the help.
  app.add_option_function<std::string>(
         "--widget-report", [&options](const std::string& file) { options.widget_report = file; })
      ->group("");
  add_file_flags(app, options);
  add_clip_flags(app, options);
  add_camera_flags(app, options.viewpoint);
  add_looks_flags(app, options);
  client::add_connection_flags(app, options.connection);
  try {
    app.parse(argc, argv);
    check_together(options);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  return options;
}

}  // namespace rigcast::viewer
