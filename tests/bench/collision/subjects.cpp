#include "tests/bench/collision/subjects.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <variant>

#include "common/formats/load_file.h"
#include "common/formats/srdf.h"
#include "common/kinematics/fk.h"
#include "tests/support/paths.h"

namespace rigcast::bench {
namespace {

using Json = nlohmann::json;

Eigen::Vector3d vector_in(const Json& list) {
  return Eigen::Vector3d(list.get<std::vector<double>>().data());
}
Eigen::Quaterniond rotation_in(const Json& placed) {
  return Eigen::Quaterniond(placed["quat_xyzw"].get<std::vector<double>>().data()).normalized();
}

collision::Obstacle obstacle_in(const Json& thing) {
  collision::Obstacle obstacle{thing["name"].get<std::string>()};
  obstacle.shape.geometry = thing["type"] == "box" ? Geometry(Box{vector_in(thing["size"])})
                                                   : Cylinder{thing["radius"].get<double>(),
                                                              thing["length"].get<double>()};
  obstacle.shape.node_from_shape =
      Eigen::Translation3d(vector_in(thing["position"])) * rotation_in(thing);
  return obstacle;
}

}  // namespace

SolidRobot::SolidRobot(std::filesystem::path urdf_file, std::filesystem::path srdf_file)
    : urdf(std::move(urdf_file)), srdf(std::move(srdf_file)) {
  Rig rig = formats::load_file(urdf).rig;
  std::vector<std::string> warnings;
  formats::apply_srdf("", test::read_file(srdf), compile(rig), rig, warnings);
  skeleton = std::make_unique<const Skeleton>(compile(std::move(rig)));
  model = std::make_shared<const collision::Model>(*skeleton);
}

MotionProblems read_motion_problems(const SolidRobot& panda, const std::filesystem::path& file) {
  const Json suite = Json::parse(test::read_file(file));
  const Skeleton& skeleton = *panda.skeleton;
  MotionProblems all{.tip = skeleton.node_index.at(suite["tip"].get<std::string>())};
  for (const Json& name : suite["joints"])
    all.joints.push_back(skeleton.joint_index.at(name.get<std::string>()));
  const auto pose_in = [&](const Json& values) {
    Pose pose = skeleton.rest_pose;
    pose[skeleton.joints[skeleton.joint_index.at("panda_finger_joint1")].offset] = suite["fingers"];
    for (std::size_t i = 0; i < all.joints.size(); ++i)
      pose[skeleton.joints[all.joints[i]].offset] = values[i];
    return pose;
  };
  for (const Json& problem : suite["problems"]) {
    std::vector<collision::Obstacle> obstacles;
    for (const Json& thing : problem["obstacles"]) obstacles.push_back(obstacle_in(thing));
    all.problems.push_back({collision::Scene(panda.model, std::move(obstacles)),
                            pose_in(problem["start"]), pose_in(problem["goal"]),
                            vector_in(problem["goal_pose"]["position"]),
                            rotation_in(problem["goal_pose"])});
  }
  return all;
}

FclChecker::FclChecker(const SolidRobot& robot) : robot_(robot) {
  for (int node = 0; node < std::ssize(robot.skeleton->nodes); ++node) {
    for (const Shape& shape : robot.skeleton->nodes[node].source->shapes) {
      if (shape.collision) add(shape, node);
    }
  }
  own_bodies_ = bodies_.size();
}

// FCL places nothing with a scale, so a mesh takes its transform into its vertices.
void FclChecker::add(const Shape& shape, int node) {
  const auto* mesh = std::get_if<MeshShape>(&shape.geometry);
  Body body{test::FclShape(shape.geometry, shape.node_from_shape), node,
            Eigen::Isometry3d::Identity()};
  const collision::SolidMesh solid_mesh(mesh != nullptr ? mesh->asset.data
                                                        : std::make_shared<const Mesh>());
  if (mesh == nullptr) body.node_from_shape.matrix() = shape.node_from_shape.matrix();
  const collision::Solid sphere =
      make_solid(shape.geometry, mesh != nullptr ? &solid_mesh : nullptr,
                 mesh != nullptr ? shape.node_from_shape : Eigen::Affine3d::Identity())
          .value();
  body.centre = sphere.centre;
  body.radius = sphere.radius;
  body.place = body.node_from_shape;
  body.placed_centre = body.place * body.centre;
  bodies_.push_back(body);
}

void FclChecker::set_obstacles(const collision::Scene& scene) {
  bodies_.erase(bodies_.begin() + static_cast<std::ptrdiff_t>(own_bodies_), bodies_.end());
  for (const collision::Obstacle& obstacle : scene.obstacles()) add(obstacle.shape, -1);
  const collision::PairRule& rule = robot_.model->rule();
  pairs_.clear();
  for (std::size_t other = bodies_.size(); other-- > 0;) {
    for (std::size_t own = std::min(other, own_bodies_); own-- > 0;) {
      const bool is_checked = other >= own_bodies_
                                  ? rule.mover_of(bodies_[own].node) >= 0
                                  : rule.checks(bodies_[own].node, bodies_[other].node);
      if (is_checked) pairs_.emplace_back(own, other);
    }
  }
}

bool FclChecker::collides(const Pose& pose) {
  forward_kinematics(*robot_.skeleton, pose, world_from_node_);
  for (Body& body : std::span(bodies_).first(own_bodies_)) {
    body.place.matrix() = world_from_node_[body.node].matrix() * body.node_from_shape.matrix();
    body.placed_centre = body.place * body.centre;
  }
  return std::ranges::any_of(pairs_, [&](const auto& pair) {
    const Body& a = bodies_[pair.first];
    const Body& b = bodies_[pair.second];
    const double reach = a.radius + b.radius;
    return (a.placed_centre - b.placed_centre).squaredNorm() <= reach * reach &&
           a.shape.collides(a.place, b.shape, b.place);
  });
}

}  // namespace rigcast::bench
