#include "common/wire/ik/style.h"

#include "common/base/error.h"
#include "common/ik/style/latent_map.h"
#include "common/model/validate.h"
#include "common/wire/geometry.h"
#include "common/wire/pose.h"
#include "rigcast/internal/style.pb.h"

namespace rigcast::wire {
namespace {

using StyleNumbers = google::protobuf::RepeatedField<double>;

constexpr double kDefaultBlend = 0.5;

std::vector<double> style_numbers(const StyleNumbers& field) {
  return {field.begin(), field.end()};
}

void set_style_numbers(const std::vector<double>& numbers, StyleNumbers* field) {
  field->Assign(numbers.begin(), numbers.end());
}

style::StyleJoint read_style_joint(const internal::StyleModel::Joint& joint) {
  if (joint.kind() < v1::JOINT_KIND_FIXED || joint.kind() > v1::JOINT_KIND_CHARACTER) {
    fail(ErrorCode::kDataLoss, "its joint '{}' is of an unknown kind", joint.name());
  }
  return {joint.name(), static_cast<JointKind>(joint.kind() - v1::JOINT_KIND_FIXED),
          joint.motion_root(), style_numbers(joint.centre())};
}

ik::StyleUse read_style_use(const std::string& name, double weight, const StyleNumbers& latent,
                            const FindPrior& find) {
  ik::StyleUse use{.prior = find(name), .weight = weight, .latent = style_numbers(latent)};
  require_finite(use.latent, "a latent point");
  return use;
}

// The share of the second style.
double read_blend(const v1::StyleChoice& choice) {
  if (choice.blend_name().empty()) {
    if (choice.has_blend() || !choice.blend_latent().empty()) {
      refuse("a blend needs a second style; name it in `blend_name`");
    }
    return 0;
  }
  const double blend = choice.has_blend() ? choice.blend() : kDefaultBlend;
  if (!(blend >= 0 && blend <= 1)) refuse("the blend is {}; it must be from 0 to 1", blend);
  return blend;
}

}  // namespace

std::string encode_style(const style::Style& style) {
  internal::StyleModel model;
  for (const style::StyleJoint& joint : style.joints) {
    internal::StyleModel::Joint& out = *model.add_joints();
    out.set_name(joint.name);
    out.set_kind(to_wire(joint.kind));
    out.set_motion_root(joint.motion_root);
    set_style_numbers(joint.centre, out.mutable_centre());
  }
  model.set_trained_poses(style.trained_poses);
  model.set_latent_dimensions(style.latent_dimensions);
  model.set_active_examples(style.active_examples);
  set_style_numbers(style.examples, model.mutable_examples());
  set_style_numbers(style.latents, model.mutable_latents());
  set_style_numbers(style.scales, model.mutable_scales());
  model.set_signal(style.signal);
  model.set_falloff(style.falloff);
  model.set_precision(style.precision);
  return model.SerializeAsString();
}

style::Style decode_style(std::string_view bytes) {
  internal::StyleModel model;
  if (!model.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()))) {
    fail(ErrorCode::kDataLoss, "its stored form is damaged; train it again");
  }
  style::Style style;
  for (const auto& joint : model.joints()) style.joints.push_back(read_style_joint(joint));
  style.trained_poses = model.trained_poses();
  style.latent_dimensions = model.latent_dimensions();
  style.active_examples = model.active_examples();
  style.examples = style_numbers(model.examples());
  style.latents = style_numbers(model.latents());
  style.scales = style_numbers(model.scales());
  style.signal = model.signal();
  style.falloff = model.falloff();
  style.precision = model.precision();
  return style;
}

std::vector<ik::StyleUse> read_styles(const v1::StyleChoice& choice, const FindPrior& find) {
  if (choice.name().empty()) refuse("the style has no name; give one, or leave `style` out");
  const double blend = read_blend(choice);
  std::vector<ik::StyleUse> styles{read_style_use(choice.name(), 1 - blend, choice.latent(), find)};
  if (choice.has_map_point()) {
    if (!choice.latent().empty()) refuse("give a style a latent point or a map point, not both");
    const Eigen::Vector2d point(read(choice.map_point().x(), "map_point"),
                                read(choice.map_point().y(), "map_point"));
    styles.front().latent = style::latent_at(*styles.front().prior, point);
    styles.front().holds_latent = true;
  }
  if (!choice.blend_name().empty()) {
    styles.push_back(read_style_use(choice.blend_name(), blend, choice.blend_latent(), find));
  }
  return styles;
}

void write_style_result(std::span<const ik::StyleUse> styles,
                        std::span<const std::vector<double>> latents, v1::StyleResult& out) {
  set_style_numbers(latents.front(), out.mutable_latent());
  if (latents.size() > 1) set_style_numbers(latents[1], out.mutable_blend_latent());
  if (!latents.front().empty()) {
    write(style::map_point_of(*styles.front().prior, latents.front()), *out.mutable_map_point());
  }
}

void write(const Eigen::Vector2d& map_point, v1::MapPoint& out) {
  out.set_x(map_point.x());
  out.set_y(map_point.y());
}

}  // namespace rigcast::wire
