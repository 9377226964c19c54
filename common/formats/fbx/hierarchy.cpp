#include "common/formats/fbx/hierarchy.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <utility>

#include "common/base/error.h"
#include "common/formats/reading/unique_names.h"
#include "common/model/limits.h"

namespace rigcast::formats::fbx {
namespace {

// By InheritType.
enum class Inheritance { kOwnAxes, kPlain, kCompensated };

Inheritance inheritance_of(const Object& model) {
  return in_context("node", model.name, [&] {
    return static_cast<Inheritance>(model.properties.choice("InheritType", 0, 3));
  });
}

bool is_uneven(const Eigen::Vector3d& scale) {
  // Files that went through single precision are uneven by this much all over.
  return scale.maxCoeff() - scale.minCoeff() > 1e-4 * scale.cwiseAbs().maxCoeff();
}

bool is_ever_uneven(const Driver& scaling, const Eigen::Vector3d& saved) {
  for (const Curve& curve : scaling.curves) {
    for (std::size_t i = 0; i < curve.keys.size(); ++i) {
      const double time_s = curve.keys[i].time_s;
      const double before_s = std::lerp(time_s, curve.keys[i > 0 ? i - 1 : 0].time_s, 0.3);
      if (is_uneven(scaling.at(time_s, saved)) || is_uneven(scaling.at(before_s, saved))) {
        return true;
      }
    }
  }
  return false;
}

const Object* parent_of(const Object& model) {
  const Object* parent = nullptr;
  for (const auto& [owner, property] : model.owners) {
    if (owner->kind != "Model" || !property.empty()) continue;
    if (parent != nullptr && parent != owner) {
      refuse("node '{}' has two parents, '{}' and '{}'; export it without instances", model.name,
             parent->name, owner->name);
    }
    parent = owner;
  }
  return parent;
}

bool is_idle_camera_or_light(const Object& model) {
  const auto has_kind = [](const std::vector<Connection>& connections, std::string_view kind) {
    return std::ranges::any_of(connections, [&](auto& each) { return each.object->kind == kind; });
  };
  return (model.type.starts_with("Camera") || model.type == "Light") &&
         !has_kind(model.members, "Model") && !has_kind(model.owners, "Deformer");
}

class HierarchyBuilder {
 public:
  HierarchyBuilder(const std::vector<Take>& takes, Job& job) : takes_(takes), job_(job) {}

  std::vector<Frame> build() && {
    std::size_t unplaced = 0;
    for (const Object* model : job_.scene().all("Model")) {
      if (is_idle_camera_or_light(*model)) {
        job_.note("cameras and lights are left out", model->name);
        continue;
      }
      children_[parent_of(*model)].push_back(model);
      if (++unplaced > kMaxNodes) refuse("it has more than {} nodes", kMaxNodes);
    }
    if (unplaced == 0) refuse("it has no nodes");
    job_.spend(unplaced * takes_.size());

    for (const Object* root : children_[nullptr]) open_.push_back({.model = root});
    std::ranges::reverse(open_);
    while (!open_.empty()) {
      frames_.push_back(std::move(open_.back()));
      open_.pop_back();
      if (frames_.back().model == nullptr) continue;
      --unplaced;
      in_context("node", frames_.back().model->name, [&] { read_last(); });
      open_children();
    }
    if (unplaced > 0) refuse("some of its nodes are their own ancestors");
    name_frames();
    return std::move(frames_);
  }

 private:
  void read_last() {
    Frame& frame = frames_.back();
    for (const auto& [member, property] : frame.model->members) {
      if (property != "LookAtProperty") continue;
      job_.note("look-at targets are left out, and these nodes follow only their own keys",
                frame.model->name);
    }
    const Properties& properties = frame.model->properties;
    frame.placement = Placement(properties);
    frame.translation = properties.vector(kTranslation, 0);
    frame.rotation_deg = properties.vector(kRotation, 0);
    frame.scaling = properties.vector(kScaling, 1);
    has_uneven_scale_.resize(frames_.size());
    has_uneven_scale_.back() =
        is_uneven(frame.scaling) ||
        (frame.scale_source >= 0 && has_uneven_scale_[frame.scale_source]) ||
        std::ranges::any_of(takes_, [&](const Take& take) {
          const Driver* scaling = take.find(frame.model, kScaling);
          return scaling != nullptr && is_ever_uneven(*scaling, frame.scaling);
        });
  }

  // The extra node, if any child needs it, comes straight after its parent, and then its children.
  void open_children() {
    const int index = static_cast<int>(frames_.size()) - 1;
    const Frame& parent = frames_.back();
    const std::vector<const Object*>& models = children_[parent.model];
    const std::vector<const Object*> levels = parent.model->type == "LodGroup"
                                                  ? parent.model->members_of("Model")
                                                  : std::vector<const Object*>();
    std::vector<Frame> below_unscaled;
    for (const auto* model : std::views::reverse(models)) {
      Frame child{
          .model = model,
          .parent = index,
          .is_coarse_copy = parent.is_coarse_copy || (!levels.empty() && model != levels.front())};
      const Inheritance inheritance = inheritance_of(*model);
      if (inheritance == Inheritance::kOwnAxes) child.scale_source = index;
      if (inheritance == Inheritance::kCompensated) {
        child.kind = Frame::Kind::kCompensating;
        child.scale_source = parent.scale_source;
      }
      if (inheritance != Inheritance::kPlain && has_uneven_scale_.back()) {
        child.kind = Frame::Kind::kBelowUnscaled;
        child.parent = index + 1;
      }
      (child.parent == index ? open_ : below_unscaled).push_back(std::move(child));
    }
    if (below_unscaled.empty()) return;
    open_.insert(open_.end(), below_unscaled.begin(), below_unscaled.end());
    open_.push_back({.kind = Frame::Kind::kUnscaled, .parent = index});
  }

  // Extra nodes are named last, so that none takes the name of a model.
  void name_frames() {
    std::vector<std::string> names;
    for (const Frame& frame : frames_) {
      if (frame.model != nullptr) names.push_back(frame.model->name);
    }
    names = names_by_index(std::move(names), "node_");
    UniqueNames unique;
    for (const std::string& name : names) unique.reserve(name);
    auto next = names.begin();
    for (Frame& frame : frames_) {
      frame.name =
          frame.model != nullptr ? *next++ : unique.take(frames_[frame.parent].name + "_unscaled");
    }
  }

  const std::vector<Take>& takes_;
  Job& job_;
  std::map<const Object*, std::vector<const Object*>> children_;  // The roots are null's.
  std::vector<Frame> open_;
  std::vector<Frame> frames_;
  std::vector<bool> has_uneven_scale_;  // Of each frame's total scale, at any time.
};

}  // namespace

std::vector<Frame> read_hierarchy(const std::vector<Take>& takes, Job& job) {
  return HierarchyBuilder(takes, job).build();
}

}  // namespace rigcast::formats::fbx
