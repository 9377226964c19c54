#include "common/formats/fbx/read.h"

#include <array>
#include <map>
#include <utility>

#include "common/base/error.h"
#include "common/base/text.h"
#include "common/formats/fbx/motion/bake.h"
#include "common/formats/fbx/motion/evaluator.h"
#include "common/formats/fbx/motion/rest_pose.h"
#include "common/formats/fbx/surface/morphs.h"
#include "common/formats/fbx/surface/skin.h"
#include "common/formats/gltf/motion_root.h"
#include "common/formats/reading/character.h"

namespace rigcast::formats {
namespace fbx {
namespace {

// A geometry with one choice of materials. Models that agree in both share it.
struct SharedMesh {
  MeshShape shape;
  std::vector<SkinBone> bones;
  Morphs morphs;
};

SharedMesh read_mesh(const Object& geometry, std::span<const MaterialUse* const> materials,
                     Job& job) {
  for (const Object* deformer : geometry.members_of("Deformer")) {
    if (deformer->type != "Skin" && deformer->type != "BlendShape") {
      refuse("it has a {}, which is not read; only skins and blend shapes are",
             printable(deformer->type.substr(0, 60)));
    }
  }
  Surface surface = read_surface(geometry, materials, job);
  if (surface.mesh.primitives.empty()) return {};
  SharedMesh mesh{.bones = read_skin(geometry, surface, job),
                  .morphs = read_morphs(geometry, surface, job)};
  validate(surface.mesh);
  mesh.shape = {.asset = {.data = std::make_shared<const Mesh>(std::move(surface.mesh))},
                .materials = std::move(surface.materials),
                .morph_names = mesh.morphs.names};
  return mesh;
}

bool differs_in(Channel channel, const Trs& a, const Trs& b) {
  if (channel == Channel::kRotation) return a.rotation.coeffs() != b.rotation.coeffs();
  return channel == Channel::kScale ? a.scale != b.scale : a.translation != b.translation;
}

class RigBuilder {
 public:
  RigBuilder(Materials materials, Job& job)
      : job_(job),
        material_uses_(std::move(materials.uses)),
        rig_{.materials = std::move(materials.list)} {}

  Rig build() && {
    read_axes_and_unit();
    const Evaluator as_saved(frames_, kNoTake, job_);
    saved_.reserve(frames_.size());
    for (int i = 0; i < std::ssize(frames_); ++i) {
      saved_.push_back(as_saved.transform(i, 0));
      frame_of_[frames_[i].model] = i;
    }
    rest_ = choose_rest_pose(frames_, saved_, takes_, job_);
    for (int i = 0; i < std::ssize(frames_); ++i) {
      in_context("node", frames_[i].name, [&] { add_node(i); });
    }
    for (const Take& take : takes_) in_context("take", take.name, [&] { add_clip(take); });
    mark_motion_roots(rig_.graph, rig_.graph.skins.empty() ? bare_skeletons() : rig_.graph.skins);
    return std::move(rig_);
  }

 private:
  static inline const Take kNoTake;

  void read_axes_and_unit() {
    const Properties& settings = job_.scene().settings();
    rig_.up_axis = std::array{UpAxis::kX, UpAxis::kY, UpAxis::kZ}[settings.choice("UpAxis", 1, 3)];
    if (settings.number("UpAxisSign", 1) < 0) {
      job_.note("the up axis is negative, so viewers show it upside down", "UpAxisSign");
    }
    // The factor is in centimetres.
    rig_.metres_per_unit = std::max(settings.number("UnitScaleFactor", 1), 0.0) / 100;
  }

  void add_node(int index) {
    const Frame& frame = frames_[index];
    Node node{.name = frame.name, .parent = frame.parent < 0 ? "" : frames_[frame.parent].name};
    Eigen::VectorXd weights;
    if (const SharedMesh* mesh = frame.model != nullptr ? mesh_of(frame) : nullptr) {
      job_.spend(16 *
                 (mesh->bones.size() + mesh->shape.materials.size() + mesh->morphs.names.size()));
      node.shapes = {Shape{mesh->shape}};
      if (mesh->bones.empty()) {
        node.shapes[0].node_from_shape = node_from_geometry(frame.model->properties);
      } else {
        node.skin = add_skin(frame, mesh->bones);
      }
      weights = mesh->morphs.weights(kNoTake, 0);
      morphs_.emplace_back(index, &mesh->morphs);
    }
    node.joint = character_joint(rest_[index], {weights.data(), weights.data() + weights.size()});
    rig_.graph.nodes.push_back(std::move(node));
  }

  // Null if the model shows nothing.
  const SharedMesh* mesh_of(const Frame& frame) {
    const std::vector<const Object*> geometries = frame.model->members_of("Geometry");
    if (geometries.empty()) return nullptr;
    if (geometries.size() > 1) job_.note("further geometries of nodes are left out", frame.name);
    if (!frame.model->members_of("Deformer").empty()) {
      refuse("a deformer is attached to the node and not to its mesh, which is not read");
    }
    const Object& geometry = *geometries.front();
    if (geometry.type != "Mesh" || frame.is_coarse_copy) {
      job_.note(frame.is_coarse_copy ? "coarser levels of detail are left out"
                                     : "NURBS, patches and lines are left out",
                frame.name);
      return nullptr;
    }
    if (frame.model->properties.number("Visibility", 1) == 0) {
      job_.note("hidden meshes are shown", frame.name);
    }
    std::vector<const MaterialUse*> materials;
    for (const Object* material : frame.model->members_of("Material")) {
      materials.push_back(&material_uses_.at(material));
    }
    const auto [entry, fresh] = meshes_.try_emplace({&geometry, materials});
    if (fresh) entry->second = read_mesh(geometry, materials, job_);
    return entry->second.shape.asset.data ? &entry->second : nullptr;
  }

  std::string add_skin(const Frame& frame, const std::vector<SkinBone>& bones) {
    const Eigen::Affine3d node_from_mesh = node_from_geometry(frame.model->properties);
    Skin& skin = rig_.graph.skins.emplace_back(Skin{.name = frame.name});
    for (const auto& [model, bone_from_node] : bones) {
      skin.nodes.push_back(model != nullptr ? frames_[frame_of_.at(model)].name : frame.name);
      skin.node_from_mesh.push_back(bone_from_node * node_from_mesh);
    }
    return skin.name;
  }

  void add_clip(const Take& take) {
    Motion motion;
    const auto add_track = [&](int frame, Channel channel, const Signal& signal,
                               const std::vector<const Driver*>& drivers) {
      motion.tracks.push_back(bake(channel, signal, drivers, take.span_s, job_));
      motion.tracks.back().joint = frames_[frame].name;
    };
    const Evaluator evaluator(frames_, take, job_);
    for (int frame = 0; frame < std::ssize(frames_); ++frame) {
      for (const Channel channel : {Channel::kTranslation, Channel::kRotation, Channel::kScale}) {
        const std::vector<const Driver*> drivers = evaluator.drivers(frame, channel);
        // What a take does not drive stays as saved, and that need not be as at rest.
        if (drivers.empty() && !differs_in(channel, saved_[frame], rest_[frame])) continue;
        const auto signal = [&](double time_s) { return evaluator.values(frame, channel, time_s); };
        add_track(frame, channel, signal, drivers);
      }
    }
    for (const auto& entry : morphs_) {
      job_.spend(entry.second->channels.size());
      const std::vector<const Driver*> drivers = entry.second->drivers(take);
      const auto signal = [&](double time_s) { return entry.second->weights(take, time_s); };
      if (!drivers.empty()) add_track(entry.first, Channel::kWeights, signal, drivers);
    }
    if (motion.tracks.empty()) {
      job_.note("takes that move nothing in the rig are left out", take.name);
      return;
    }
    validate(motion);
    rig_.graph.clips.push_back(
        {take.name, {.data = std::make_shared<const Motion>(std::move(motion))}});
  }

  // The bones of each tree, for a file that has no skin to say which belong together.
  [[nodiscard]] std::vector<Skin> bare_skeletons() const {
    std::vector<Skin> skeletons;
    std::vector<int> skeleton_of(frames_.size(), -1);
    for (std::size_t i = 0; i < frames_.size(); ++i) {
      const Frame& frame = frames_[i];
      if (frame.parent >= 0) skeleton_of[i] = skeleton_of[frame.parent];
      if (frame.model == nullptr) continue;
      if (!frame.model->type.starts_with("Limb") && frame.model->type != "Root") continue;
      if (skeleton_of[i] < 0) {
        skeleton_of[i] = static_cast<int>(skeletons.size());
        skeletons.emplace_back();
      }
      skeletons[skeleton_of[i]].nodes.push_back(frame.name);
    }
    return skeletons;
  }

  Job& job_;
  std::map<const Object*, MaterialUse> material_uses_;
  Rig rig_;
  std::vector<Take> takes_ = read_takes(job_);
  std::vector<Frame> frames_ = read_hierarchy(takes_, job_);
  std::map<const Object*, int> frame_of_;
  std::vector<Trs> saved_;
  std::vector<Trs> rest_;
  std::map<std::pair<const Object*, std::vector<const MaterialUse*>>, SharedMesh> meshes_;
  std::vector<std::pair<int, const Morphs*>> morphs_;  // By frame.
};

}  // namespace
}  // namespace fbx

std::optional<Rig> read_fbx(const std::string& name, std::string_view bytes, Sources& sources) {
  const fbx::Scene scene(bytes);
  fbx::Job job(scene);
  std::optional<fbx::Materials> materials = fbx::read_materials(name, sources, job);
  if (!materials) return std::nullopt;
  Rig rig = fbx::RigBuilder(std::move(*materials), job).build();
  job.warn_of_notes(name, sources);
  return rig;
}

}  // namespace rigcast::formats
