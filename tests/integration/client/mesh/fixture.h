#pragma once

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <sstream>
#include <string>
#include <vector>

#include "common/wire/geometry.h"
#include "rigcast/v1/history_service.pb.h"
#include "rigcast/v1/mesh_service.pb.h"
#include "tests/harness/server.h"
#include "tests/integration/client/library/fixture.h"
#include "tests/mesh_trials/tube.h"

namespace rigcast::test {

using mesh_ik::farthest;
using mesh_ik::Vertices;
using ::testing::AllOf;
using ::testing::DoubleNear;
using ::testing::ElementsAre;
using Words = std::vector<std::string>;

inline std::string obj_of(const Vertices& vertices, const mesh_ik::Triangles& triangles = {}) {
  std::string text;
  for (const auto& v : vertices.colwise()) text += fmt::format("v {} {} {}\n", v[0], v[1], v[2]);
  for (const auto& t : triangles.colwise()) {
    text += fmt::format("f {} {} {}\n", t[0] + 1, t[1] + 1, t[2] + 1);
  }
  return text;
}

template <class Numbers>
Vertices vertices_from(const Numbers& xyz) {
  const std::vector<double> wide(xyz.begin(), xyz.end());
  return Vertices::Map(wide.data(), 3, std::ssize(wide) / 3);
}

inline Vertices vertices_in_obj(const std::filesystem::path& file) {
  std::vector<double> xyz;
  std::istringstream text(read_file(file));
  for (std::string word; text >> word;) {
    for (int i = 0; i < 3 && word == "v"; ++i) text >> xyz.emplace_back();
  }
  return vertices_from(xyz);
}

inline v1::MeshHandle handle_at(int vertex, const Eigen::Vector3d& position) {
  v1::MeshHandle handle;
  handle.add_vertices(vertex);
  wire::write(position, *handle.mutable_position());
  return handle;
}

// A server that holds "bar": a tube of length 1 along x, with one example, "bent" by 90 degrees.
class Bar : public ::testing::Test {
 protected:
  Bar() {
    folder.write("straight.obj", obj_of(examples.rest, examples.triangles));
    folder.write("bent.obj", obj_of(bent_by(90), examples.triangles));
    out({"load", path("straight.obj"), "--name", "bar", "--example", path("bent.obj")});
  }

  [[nodiscard]] std::string path(const std::string& name) const { return folder.path() / name; }

  [[nodiscard]] Vertices bent_by(double degrees) const {
    return mesh_ik::bent(examples.rest, mesh_ik::bend_of(degrees));
  }

  std::string out(const Words& words) const {
    const Finished finished = server.cli(words);
    EXPECT_EQ(finished.status, 0) << finished.err;
    return finished.out;
  }

  [[nodiscard]] std::string failure(const Words& words) const {
    const Finished finished = server.cli(words);
    EXPECT_EQ(finished.status, 1) << finished.out;
    return finished.err;
  }

  // Holds both ends where a bend has them.
  [[nodiscard]] v1::MeshProblem ends_at(double degrees) const {
    const Vertices shape = bent_by(degrees);
    v1::MeshProblem problem;
    for (const int vertex : tube.ends())
      *problem.add_handles() = handle_at(vertex, shape.col(vertex));
    return problem;
  }

  template <class Request>
  static Request asking(const v1::MeshProblem& problem) {
    Request request;
    request.set_rig("bar");
    *request.mutable_problem() = problem;
    return request;
  }

  v1::SolveMeshResponse solve(const v1::MeshProblem& problem) const {
    return connection.call<v1::SolveMeshResponse>(asking<v1::SolveMeshRequest>(problem));
  }

  v1::ApplyMeshResponse apply(const v1::MeshProblem& problem) const {
    return connection.call<v1::ApplyMeshResponse>(asking<v1::ApplyMeshRequest>(problem));
  }

  [[nodiscard]] v1::GetMeshResponse mesh(const std::string& rig = "bar",
                                         const std::string& node = "") const {
    v1::GetMeshRequest request;
    request.set_rig(rig);
    request.set_node(node);
    return connection.call<v1::GetMeshResponse>(request);
  }

  [[nodiscard]] Vertices shape(const std::string& rig = "bar", const std::string& node = "") const {
    return vertices_from(mesh(rig, node).vertices());
  }

  const mesh_ik::Tube tube;
  const mesh_ik::Examples examples = tube.examples({});
  Server server;
  client::Client connection = server.connect();
  TempDir folder;
};

}  // namespace rigcast::test
