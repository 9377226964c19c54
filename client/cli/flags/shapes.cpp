#include "client/cli/flags/shapes.h"

#include <google/protobuf/util/json_util.h>

#include <algorithm>
#include <array>

#include "client/cli/flags/input.h"
#include "common/base/error.h"
#include "common/files/locate.h"

namespace rigcast::cli {
namespace {

// A short way to write a shape, and the text format that it stands for.
struct ShapeForm {
  std::string_view kind;
  std::string_view numbers;
  std::string_view fields;
};

constexpr auto kShapeForms = std::to_array<ShapeForm>({
    {"box", "X,Y,Z", "size {{ x: {} y: {} z: {} }}"},
    {"sphere", "RADIUS", "radius: {}"},
    {"ellipsoid", "X,Y,Z", "radii {{ x: {} y: {} z: {} }}"},
    {"cylinder", "RADIUS,LENGTH", "radius: {} length: {}"},
    {"capsule", "RADIUS,LENGTH", "radius: {} length: {}"},
    {"cone", "RADIUS,LENGTH", "radius: {} length: {}"},
    {"rectangle", "X,Y", "size {{ x: {} y: {} }}"},
    {"circle", "RADIUS", "radius: {}"},
});

// [NAME:]SHAPE[@X,Y,Z[,ROLL,PITCH,YAW]]
v1::Obstacle parse_obstacle(std::string text, double angle_unit_rad) {
  v1::Obstacle obstacle;
  if (const std::size_t colon = text.substr(0, text.find_first_of("={")).rfind(':');
      colon != std::string::npos) {
    obstacle.set_name(text.substr(0, colon));
    text.erase(0, colon + 1);
  }
  const std::size_t at = text.rfind('@');
  *obstacle.mutable_shape() = parse_shape(text.substr(0, at), "--obstacle");
  if (obstacle.shape().mesh().hash().empty() && obstacle.shape().has_mesh()) {
    refuse(
        "--obstacle reads no mesh file; make it part of the rig with 'rigcast node add RIG NAME "
        "--shape mesh=FILE'");
  }
  if (at == std::string::npos) return obstacle;
  const std::vector<double> place = parse_numbers(text.substr(at + 1), "--obstacle");
  if (place.size() != 3 && place.size() != 6) {
    refuse("--obstacle takes @X,Y,Z or @X,Y,Z,ROLL,PITCH,YAW as its place, not '{}'",
           text.substr(at));
  }
  v1::Transform& transform = *obstacle.mutable_shape()->mutable_transform();
  *transform.mutable_translation() = to_vector(place);
  if (place.size() == 6)
    *transform.mutable_rotation() = quaternion_from_rpy(std::span(place).last(3), angle_unit_rad);
  return obstacle;
}

v1::Collisions read_obstacle_file(const std::string& file) {
  v1::Collisions collisions;
  const std::string text = read_text_file(file);
  if (files::extension_of(file) != ".json") {
    parse_text_format(text, file == "-" ? "standard input" : file, collisions);
  } else if (const auto status = google::protobuf::util::JsonStringToMessage(text, &collisions);
             !status.ok()) {
    refuse(R"({} should hold {{"obstacles": [...]}}: {})", file, status.message().ToString());
  }
  if (collisions.ByteSizeLong() == 0) refuse("{} holds no obstacles", file);
  return collisions;
}

}  // namespace

v1::Shape parse_shape(const std::string& text, const std::string& flag) {
  const std::string kind = text.substr(0, text.find('='));
  const std::string value = text.substr(std::min(text.size(), kind.size() + 1));
  const auto* form = std::ranges::find(kShapeForms, kind, &ShapeForm::kind);
  v1::Shape shape;
  if (kind == "mesh") {
    shape.mutable_mesh()->set_file(value);
  } else if (text == "plane") {
    shape.mutable_plane();
  } else if (form != kShapeForms.end()) {
    std::vector<double> sizes = parse_numbers(value, flag + ' ' + kind, form->numbers);
    sizes.resize(3);
    const std::string fields =
        fmt::format(fmt::runtime(form->fields), sizes[0], sizes[1], sizes[2]);
    parse_text_format(fmt::format("{} {{ {} }}", kind, fields), flag, shape);
  } else if (text.find('{') != std::string::npos) {
    parse_text_format(text, flag, shape);
  } else {
    refuse(
        "{} takes box, sphere, ellipsoid, cylinder, capsule, cone, plane, rectangle, circle "
        "or mesh, as in box=1,2,3, not '{}'",
        flag, text);
  }
  return shape;
}

Parameters obstacle_parameters() {
  return {
      {"--obstacle [NAME:]SHAPE[@PLACE]...",
       "Such as table:box=1,1,0.1@0.5,0,0; PLACE may go on with roll, pitch, yaw"},
      {"--obstacles FILE...", "'obstacles { ... }' in the syntax of .rig files, or a .json file"},
      {"--margin LENGTH", "Shapes this near count as colliding. Default: 0"}};
}

std::optional<v1::Collisions> read_collisions(const Invocation& in) {
  if (!in.has("--collisions") && !in.has("--obstacle") && !in.has("--obstacles") &&
      !in.has("--margin"))
    return std::nullopt;
  v1::Collisions collisions;
  for (const std::string& file : in.texts("--obstacles"))
    collisions.MergeFrom(read_obstacle_file(file));
  for (const std::string& text : in.texts("--obstacle"))
    *collisions.add_obstacles() = parse_obstacle(text, in.angle_unit_rad());
  if (in.has("--margin")) collisions.set_margin(in.number("--margin"));
  return collisions;
}

}  // namespace rigcast::cli
