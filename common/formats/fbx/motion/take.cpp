#include "common/formats/fbx/motion/take.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "common/base/error.h"
#include "common/formats/reading/text.h"
#include "common/formats/reading/unique_names.h"

// A take is a stack of layers. A layer holds curve nodes, each of which ties up to three curves to
// a property of an object.
namespace rigcast::formats::fbx {
namespace {

using Drivers = decltype(Take::drivers);

constexpr auto kComponents = std::to_array<std::string_view>({"d|X", "d|Y", "d|Z"});

// They place a node too, but are read as constants.
constexpr auto kFixedPlacements = std::to_array<std::string_view>(
    {"RotationOffset", "RotationPivot", "ScalingOffset", "ScalingPivot", "PreRotation",
     "PostRotation", "GeometricTranslation", "GeometricRotation", "GeometricScaling"});

bool is_driven_by_takes(const Object& object, std::string_view property) {
  if (object.kind == "Deformer") return property == kMorphPercent;
  return object.kind == "Model" &&
         (property == kTranslation || property == kRotation || property == kScaling);
}

Driver read_driver(const Object& curve_node, std::string_view property, Job& job) {
  job.spend(sizeof(Driver) / sizeof(double) + curve_node.members.size());
  Driver driver;
  for (const auto& [member, component] : curve_node.members) {
    if (member->kind != "AnimationCurve") continue;
    const auto index = std::ranges::find(kComponents, component) - kComponents.begin();
    if (index == std::ssize(kComponents) && property.starts_with("Lcl ")) {
      refuse("its {} has a curve for {}, and not for an axis", property, excerpt(component));
    }
    Curve& curve = driver.curves[index % kComponents.size()];
    curve = read_curve(*member, job);
    driver.is_keyed = driver.is_keyed || !curve.keys.empty();
  }
  for (std::size_t i = 0; i < kComponents.size(); ++i) {
    const bool is_morph = i == 0 && curve_node.properties.has_own("d|DeformPercent");
    const std::string_view name = is_morph ? "d|DeformPercent" : kComponents[i];
    if (driver.curves[i].keys.empty() && curve_node.properties.has_own(name)) {
      driver.curves[i] = {.keys = {{.value = curve_node.properties.number(name, 0)}}};
    }
  }
  return driver;
}

void pass_over(const Driver& driver, const Object& object, std::string_view property, Job& job) {
  const bool varies = std::ranges::any_of(driver.curves, &Curve::varies);
  if (object.kind == "Model" && std::ranges::count(kFixedPlacements, property) > 0) {
    const Eigen::Vector3d saved = object.properties.vector(property, property.ends_with("Scaling"));
    if (varies || (driver.at(0, saved) - saved).norm() > 1e-4 * (1 + saved.norm())) {
      refuse("its {} is animated, which is not read; bake its pivots on export", property);
    }
  }
  if (varies) job.note("the animation of these properties is left out", property);
}

Drivers read_layer(const Object& layer, Job& job) {
  Drivers drivers;
  job.spend(layer.members.size());
  for (const Object* curve_node : layer.members_of("AnimationCurveNode")) {
    job.spend(curve_node->owners.size());
    for (const Connection& target : curve_node->owners) {
      if (target.property.empty()) continue;
      in_context("object", target.object->name, [&] {
        Driver driver = read_driver(*curve_node, target.property, job);
        if (is_driven_by_takes(*target.object, target.property)) {
          drivers[{target.object, target.property}] = std::move(driver);
        } else {
          pass_over(driver, *target.object, target.property, job);
        }
      });
    }
  }
  return drivers;
}

// Tools leave layers above the base that list properties but add nothing to them.
bool adds_nothing(const Drivers& drivers) {
  return std::ranges::all_of(drivers, [](const auto& entry) {
    const Driver& driver = entry.second;
    if (std::ranges::any_of(driver.curves, &Curve::varies)) return false;
    // A layer's scale either multiplies or adds.
    return driver.at(0, Eigen::Vector3d::Zero()).isZero(0) ||
           (entry.first.second == kScaling && driver.at(0, Eigen::Vector3d::Ones()).isOnes(0));
  });
}

// In percent. Nothing if it changes over time.
std::optional<double> steady_weight(const Object& layer, Job& job) {
  double weight = layer.properties.number("Weight", 100);
  job.spend(layer.members.size());
  for (const auto& [member, property] : layer.members) {
    if (property != "Weight") continue;
    const Driver driver = read_driver(*member, property, job);
    if (driver.curves[0].varies()) return std::nullopt;
    weight = driver.at(0, Eigen::Vector3d::Constant(weight)).x();
  }
  return weight;
}

bool is_solo(const Object* layer) { return layer->properties.number("Solo", 0) != 0; }

Drivers read_stack(const Object& stack, Job& job) {
  const std::vector<const Object*> layers = stack.members_of("AnimationLayer");
  const auto solo = std::ranges::find_if(layers, is_solo);
  Drivers base;
  for (std::size_t i = 0; i < layers.size(); ++i) {
    const Properties& settings = layers[i]->properties;
    const std::optional<double> weight = steady_weight(*layers[i], job);
    const bool is_outshone = solo != layers.end() && !is_solo(layers[i]);
    if (settings.number("Mute", 0) != 0 || weight == 0.0 || (is_outshone && i > 0)) {
      job.note("muted animation layers are left out", layers[i]->name);
      continue;
    }
    Drivers drivers = read_layer(*layers[i], job);
    const bool is_additive = settings.number("BlendMode", 0) == 0;
    if (i == 0) {
      // Whether these settings act on the base layer is up to the tool that plays the file.
      if (!drivers.empty() && is_outshone) {
        refuse("its animation layer {} is solo; merge the layers before export",
               excerpt((*solo)->name));
      }
      if (!drivers.empty() && weight != 100.0) {
        refuse("its base animation layer {} lacks its full weight; merge the layers before export",
               excerpt(layers[i]->name));
      }
      base = std::move(drivers);
    } else if (!drivers.empty() && !(is_additive && adds_nothing(drivers))) {
      refuse("it blends the animation layer {} over another; merge the layers before export",
             excerpt(layers[i]->name));
    }
  }
  return base;
}

// From the first key to the last, of the curves that pass a test. Reversed if there are none.
template <class Test>
Range keyed_span_s(const Drivers& drivers, Test passes) {
  Range span_s{kUnbounded, -kUnbounded};
  for (const auto& [target, driver] : drivers) {
    for (const Curve& curve : driver.curves) {
      if (!driver.is_keyed || curve.keys.empty() || !passes(curve)) continue;
      span_s = {std::min(span_s.lower, curve.keys.front().time_s),
                std::max(span_s.upper, curve.keys.back().time_s)};
    }
  }
  return span_s;
}

// Game exporters put whole curves in each take, and cut the take out by its span alone.
Range take_span_s(const Object& stack, const Drivers& drivers, Job& job) {
  const double ticks_per_s = job.scene().ticks_per_s();
  const Range declared_s{stack.properties.number("LocalStart", 0) / ticks_per_s,
                         stack.properties.number("LocalStop", 0) / ticks_per_s};
  const Range moving_s = keyed_span_s(drivers, [](const Curve& curve) { return curve.varies(); });
  const bool moves = moving_s.lower <= moving_s.upper;
  if (declared_s.lower >= declared_s.upper) {
    return moves ? moving_s : keyed_span_s(drivers, [](const Curve&) { return true; });
  }
  const double frame_s = job.scene().frame_s();
  if (spans_frames(declared_s.lower - moving_s.lower, frame_s) ||
      spans_frames(moving_s.upper - declared_s.upper, frame_s)) {
    job.note("keys outside the time span of these takes are left out", stack.name);
  }
  return declared_s;
}

void require_readable(const Curve& curve, const Range& span_s, bool as_quaternion, double frame_s) {
  if (!curve.varies()) return;
  if ((curve.extends_before && curve.keys.front().time_s - span_s.lower > frame_s / 2) ||
      (curve.extends_after && span_s.upper - curve.keys.back().time_s > frame_s / 2)) {
    refuse(
        "a curve repeats or runs on beyond its keys (extrapolation), which is not read; bake "
        "the animation on export");
  }
  if (as_quaternion && curve.is_sparse(frame_s)) {
    refuse("it has quaternion interpolation, which is not read; bake the animation on export");
  }
}

void require_readable(const Take& take, double frame_s) {
  for (const auto& entry : take.drivers) {
    const Object& object = *entry.first.first;
    in_context("object", object.name, [&] {
      const bool as_quaternion = entry.first.second == kRotation &&
                                 object.properties.number("QuaternionInterpolate", 0) != 0;
      for (const Curve& curve : entry.second.curves) {
        require_readable(curve, take.span_s, as_quaternion, frame_s);
      }
    });
  }
}

// A constraint moves a node in place of keys, unless the exporter has baked it into them.
void pass_over_constraints(const std::vector<Take>& takes, Job& job) {
  for (const Object* constraint : job.scene().all("Constraint")) {
    if (constraint->properties.number("Active", 1) == 0) continue;
    job.note("constraints are left out, and their nodes follow only their own keys",
             constraint->name);
    for (const auto& [member, role] : constraint->members) {
      job.spend(takes.size());
      const bool is_moved = role.starts_with("Constrained") || role == "First Joint";
      const bool is_unseen = member->type == "Camera" || member->type == "Light";
      if (is_moved && !is_unseen && !takes.empty() && !is_keyed(*member, takes)) {
        refuse("the constraint {} moves {}, which has no keys; bake the animation on export",
               excerpt(constraint->name), excerpt(member->name));
      }
    }
  }
}

}  // namespace

Eigen::Vector3d Driver::at(double time_s, Eigen::Vector3d saved) const {
  for (int i = 0; i < 3; ++i) {
    if (!curves[i].keys.empty()) saved[i] = curves[i].at(time_s);
  }
  return saved;
}

const Driver* Take::find(const Object* object, std::string_view property) const {
  const auto found = drivers.find({object, property});
  return found != drivers.end() ? &found->second : nullptr;
}

std::vector<Take> read_takes(Job& job) {
  std::vector<Take> takes;
  std::vector<std::string> names;
  for (const Object* stack : job.scene().all("AnimationStack")) {
    in_context("take", stack->name, [&] {
      Take take{.drivers = read_stack(*stack, job)};
      // Mixamo and Maya write an empty take beside the real one.
      if (std::ranges::none_of(take.drivers, [](auto& entry) { return entry.second.is_keyed; })) {
        return;
      }
      take.span_s = take_span_s(*stack, take.drivers, job);
      require_readable(take, job.scene().frame_s());
      takes.push_back(std::move(take));
      names.push_back(stack->name);
    });
  }
  names = names_by_index(std::move(names), "");
  for (std::size_t i = 0; i < takes.size(); ++i) takes[i].name = names[i];
  pass_over_constraints(takes, job);
  return takes;
}

bool is_keyed(const Object& model, const std::vector<Take>& takes) {
  return std::ranges::any_of(takes, [&](const Take& take) {
    return std::ranges::any_of(std::array{kTranslation, kRotation}, [&](std::string_view property) {
      const Driver* driver = take.find(&model, property);
      return driver != nullptr && driver->is_keyed;
    });
  });
}

}  // namespace rigcast::formats::fbx
