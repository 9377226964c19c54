#include <gtest/gtest.h>

#include <algorithm>

#include "common/collision/geometry/hull.h"
#include "tests/fcl_peer/fcl_shape.h"
#include "tests/support/errors.h"
#include "tests/unit/common/collision/solids.h"

namespace rigcast::test {
namespace {

// Two shapes, each placed in the world.
struct ShapePair {
  ShapePair(const Geometry& first, const Eigen::Affine3d& first_place, const Geometry& second,
            const Eigen::Affine3d& second_place)
      : a(obstacle("a", first)),
        b(obstacle("b", second)),
        solid_a(place(a, first_place)),
        solid_b(place(b, second_place)) {}

  static collision::Solid place(const collision::Obstacle& thing, const Eigen::Affine3d& frame) {
    return transformed(make_solid(thing.shape.geometry, thing.mesh.get(), frame).value(),
                       Eigen::Affine3d::Identity(), 1);
  }
  [[nodiscard]] Eigen::Vector3d guess() const { return solid_a.centre - solid_b.centre; }
  [[nodiscard]] bool collides(double margin = 0) const {
    return proved_gap(solid_a, solid_b, guess(), {margin, margin}) <= margin;
  }
  [[nodiscard]] collision::Separation separation() const {
    return collision::separation(solid_a, solid_b, guess());
  }

  collision::Obstacle a;
  collision::Obstacle b;
  collision::Solid solid_a;
  collision::Solid solid_b;
};

Eigen::Isometry3d random_place(Random& random, double within) {
  const Eigen::Vector3d position = uniform(random, 0, within) * random_direction(random);
  return Eigen::Translation3d(position) * random_rotation(random);
}

Eigen::Affine3d random_distortion(Random& random) {
  const Eigen::Vector3d scale(uniform(random, 0.3, 2), uniform(random, 0.3, 2),
                              (random() % 2 == 0 ? -1 : 1) * uniform(random, 0.3, 2));
  const Eigen::Quaterniond turn = random_rotation(random);
  return turn * Eigen::Scaling(scale) * Eigen::Affine3d(random_rotation(random));
}

// FCL takes a mesh as a surface, so it calls a shape that lies wholly inside one free.
bool is_inside_mesh(const ShapePair& pair) {
  const auto holds = [](const collision::Solid& outer, const collision::Solid& inner) {
    const Eigen::Vector3d point =
        inner.mesh != nullptr ? inner.convex.frame * inner.mesh->tree().point_of_each_shell()[0]
                              : inner.centre;
    return outer.mesh != nullptr &&
           outer.mesh->tree().contains(outer.convex.frame.inverse() * point);
  };
  return holds(pair.solid_a, pair.solid_b) || holds(pair.solid_b, pair.solid_a);
}

TEST(CollisionShapes, AgreeWithFclOnRandomShapes) {
  // FCL's own iterations stop at about this.
  constexpr double kFclError = 1e-4;
  Random random(1);
  int hits = 0;
  int free = 0;
  for (int number = 0; number < 2500; ++number) {
    SCOPED_TRACE(number);
    const Geometry first = random_geometry(random, 1);
    const Geometry second = random_geometry(random, 1);
    const Eigen::Isometry3d first_place = random_place(random, 0.9);
    const Eigen::Isometry3d second_place = random_place(random, 0.2);
    // FCL cannot scale, but a mesh's vertices can be moved for it.
    const auto distortion_for = [&](const Geometry& geometry) {
      return std::holds_alternative<MeshShape>(geometry) ? random_distortion(random)
                                                         : Eigen::Affine3d::Identity();
    };
    const Eigen::Affine3d first_distortion = distortion_for(first);
    const Eigen::Affine3d second_distortion = distortion_for(second);
    const ShapePair pair(first, first_place * first_distortion, second,
                         second_place * second_distortion);
    const FclShape fcl_first(first, first_distortion);
    const FclShape fcl_second(second, second_distortion);
    const double distance = pair.separation().distance;
    EXPECT_EQ(pair.collides(), distance <= 0);
    if (fcl_first.collides(first_place, fcl_second, second_place)) {
      EXPECT_LT(distance, kFclError);
      ++hits;
    } else if (!is_inside_mesh(pair)) {
      EXPECT_NEAR(distance, fcl_first.distance(first_place, fcl_second, second_place), kFclError);
      ++free;
    }
  }
  EXPECT_GT(hits, 800);
  EXPECT_GT(free, 800);
}

TEST(CollisionShapes, AgreeWithFclOnPlanes) {
  Random random(2);
  for (int number = 0; number < 300; ++number) {
    const Geometry geometry = random_geometry(random, 1);
    const Eigen::Isometry3d place = random_place(random, 0.8);
    const Eigen::Isometry3d floor = random_place(random, 0.2);
    EXPECT_EQ(ShapePair(geometry, place, Plane{}, floor).collides(),
              FclShape(geometry).collides(place, FclShape(Plane{}), floor))
        << number;
  }
}

TEST(CollisionShapes, DistortingBothChangesNoVerdict) {
  Random random(3);
  for (int number = 0; number < 1500; ++number) {
    const Geometry first = random_geometry(random, 1);
    const Geometry second = number % 20 == 0 ? Plane{} : random_geometry(random, 1);
    const Eigen::Affine3d place = random_place(random, 0.9);
    const Eigen::Affine3d distortion = std::pow(10, uniform(random, -3, 3)) *
                                       Eigen::Matrix3d::Identity() * random_distortion(random);
    EXPECT_EQ(ShapePair(first, distortion * place, second, distortion).collides(),
              ShapePair(first, place, second, Eigen::Affine3d::Identity()).collides())
        << number;
  }
}

TEST(CollisionShapes, NearestPointsAndMarginsAgree) {
  Random random(4);
  for (int number = 0; number < 600; ++number) {
    SCOPED_TRACE(number);
    const Geometry first = random_geometry(random, 1);
    const Geometry second = random_geometry(random, 1);
    const Eigen::Affine3d place = random_place(random, 2);
    const Eigen::Affine3d first_distortion = random_distortion(random);
    const ShapePair pair(first, place * first_distortion, second, random_distortion(random));
    const collision::Separation found = pair.separation();
    if (found.distance < 1e-3) continue;
    EXPECT_LT((found.point_on_a - found.point_on_b - found.distance * found.normal).norm(), 1e-6);
    EXPECT_TRUE(pair.collides(found.distance + 1e-5));
    EXPECT_FALSE(pair.collides(found.distance - 1e-5));
  }
}

TEST(CollisionShapes, MovingByTheDepthPartsConvexShapes) {
  Random random(5);
  int tried = 0;
  int shortest = 0;
  for (int number = 0; number < 800; ++number) {
    SCOPED_TRACE(number);
    const Geometry first = random_geometry(random, 1);
    const Geometry second = random_geometry(random, 1);
    const Eigen::Affine3d place = random_place(random, 0.6);
    if (std::holds_alternative<MeshShape>(first) || std::holds_alternative<MeshShape>(second))
      continue;
    const auto moved = [&](const Eigen::Vector3d& shift) {
      return ShapePair(first, Eigen::Translation3d(shift) * place, second,
                       Eigen::Affine3d::Identity());
    };
    const collision::Separation found = moved(Eigen::Vector3d::Zero()).separation();
    if (found.distance > -1e-3) continue;
    EXPECT_FALSE(moved((1e-5 - found.distance) * found.normal).collides());
    EXPECT_TRUE(moved(-0.98 * found.distance * found.normal).collides());
    bool is_shortest = true;
    for (int way = 0; way < 60; ++way)
      is_shortest =
          is_shortest && moved(-0.95 * found.distance * random_direction(random)).collides();
    ++tried;
    shortest += is_shortest ? 1 : 0;
  }
  EXPECT_GT(tried, 150);
  EXPECT_GE(shortest, tried * 98 / 100);
}

TEST(CollisionShapes, DepthInAConcaveMeshIsThatOfThePartThatIsMet) {
  Mesh bracket = box_mesh({2, 2, 0.2}, {0, 0, -0.1});
  bracket.primitives.push_back(box_mesh({2, 0.2, 2}, {0, 1.1, 0.8}).primitives[0]);
  const collision::Separation found = ShapePair(Sphere{0.1}, shifted(0.3, 0.5, 0.07),
                                                mesh_shape(bracket), Eigen::Affine3d::Identity())
                                          .separation();
  EXPECT_NEAR(found.distance, -0.03, 1e-6);
  EXPECT_NEAR(found.normal.z(), 1, 1e-6);
}

TEST(CollisionShapes, OnlyClosedMeshesHaveAnInside) {
  const auto hits = [](const Mesh& mesh, const Geometry& inner, double x = 0) {
    return ShapePair(inner, shifted(x, 0, 0), mesh_shape(mesh),
                     Eigen::Affine3d(Eigen::Scaling(1.0, -1.0, 1.0)))
        .collides();
  };
  const auto joined = [](Mesh mesh, const Mesh& other) {
    mesh.primitives.push_back(other.primitives[0]);
    return mesh;
  };
  const Mesh crate = box_mesh({2, 2, 2});
  Mesh bin = crate;
  bin.primitives[0].indices.resize(30);
  Mesh careless = torus_mesh(1, 0.3);
  std::swap(careless.primitives[0].indices[0], careless.primitives[0].indices[1]);
  for (const Geometry& inner :
       {Geometry(Sphere{0.05}), Geometry(mesh_shape(torus_mesh(0.05, 0.01)))}) {
    EXPECT_TRUE(hits(crate, inner));
    EXPECT_FALSE(hits(bin, inner));
    EXPECT_FALSE(hits(torus_mesh(1, 0.3), inner));
    EXPECT_TRUE(hits(torus_mesh(1, 0.3), inner, 1));
    EXPECT_TRUE(hits(careless, inner, 1));
    EXPECT_FALSE(hits(careless, inner));
    const Mesh hollow = joined(crate, box_mesh({1, 1, 1}, {0, 0, 0}, -1));
    EXPECT_FALSE(hits(hollow, inner));
    EXPECT_TRUE(hits(hollow, inner, 0.75));
    EXPECT_TRUE(hits(joined(crate, box_mesh({3, 1, 1}, {1, 0, 0})), inner, 0.2))
        << "in both of two shells";
  }
  // Of a mesh in two pieces, only the second is inside.
  const Mesh pieces =
      joined(box_mesh({0.1, 0.1, 0.1}, {-3, 0, 0}), box_mesh({0.1, 0.1, 0.1}, {1, 0, 0}));
  EXPECT_TRUE(hits(torus_mesh(1, 0.3), mesh_shape(pieces)));
}

TEST(CollisionShapes, ShapesThatJustTouchAreNotFree) {
  for (const Geometry& geometry :
       {Geometry(Box{}), Geometry(Sphere{0.5}), Geometry(Cylinder{0.5, 1}),
        Geometry(mesh_shape(box_mesh({1, 1, 1})))}) {
    EXPECT_TRUE(ShapePair(geometry, shifted(1, 0, 0), Box{}, shifted(0, 0, 0)).collides());
    EXPECT_TRUE(ShapePair(geometry, shifted(0, 0, 0), geometry, shifted(0, 0, 0)).collides());
    EXPECT_FALSE(ShapePair(geometry, shifted(1 + 1e-7, 0, 0), Box{}, shifted(0, 0, 0)).collides());
    EXPECT_FALSE(
        ShapePair(geometry, shifted(3, 4, 0.5001), Box{{2000, 2000, 1}}, shifted(0, 0, -0.5))
            .collides());
  }
}

TEST(CollisionShapes, AHullsSupportIsTheFurthestOfAllItsPoints) {
  Random random(6);
  for (const int count : {1, 5, 20, 60, 3000}) {
    for (const double thickness : {1.0, 1e-3, 0.0}) {
      std::vector<Eigen::Vector3d> points;
      while (std::ssize(points) < count)
        points.emplace_back(
            random_direction(random).cwiseProduct(Eigen::Vector3d(2, 1, thickness)));
      const collision::Hull hull(points);
      for (int way = 0; way < 300; ++way) {
        const Eigen::Vector3d direction =
            way < 3 ? Eigen::Vector3d::Unit(way) : random_direction(random);
        const auto height = [&](const Eigen::Vector3d& point) { return point.dot(direction); };
        ASSERT_NEAR(height(hull.support(direction)), height(std::ranges::max(points, {}, height)),
                    1e-14);
      }
    }
  }
}

TEST(CollisionShapes, DegenerateObstaclesAreRefusedAndDegenerateShapesWarnedOf) {
  const auto with = [](const collision::Obstacle& thing) {
    return SolidRig(flying_ball(), {thing}).scene;
  };
  EXPECT_REFUSED(with(obstacle("dot", Sphere{0})), "obstacle 'dot': its shape is empty");
  EXPECT_REFUSED(with(obstacle("line", Box{{1, 0, 0}})), "a point or a line");
  EXPECT_REFUSED(with(obstacle("none", mesh_shape({}))), "empty");
  EXPECT_REFUSED(with(obstacle("bad", Sphere{std::nan("")})), "finite");
  EXPECT_REFUSED(with(obstacle("bad", Sphere{-1})), "negative");
  EXPECT_REFUSED(SolidRig(flying_ball(), {}, -0.1), "margin");
  Rig rig = flying_ball();
  rig.graph.nodes[0].shapes.push_back({Cylinder{0, 1}});
  EXPECT_THAT(SolidRig(rig).scene->model().warnings(),
              ::testing::ElementsAre(::testing::HasSubstr("node 'ball': a shape is empty")));
}

}  // namespace
}  // namespace rigcast::test
