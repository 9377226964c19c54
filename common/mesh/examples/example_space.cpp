#include "common/mesh/examples/example_space.h"

#include "common/base/error.h"
#include "common/mesh/examples/logarithms.h"
#include "common/mesh/examples/ordering.h"
#include "common/mesh/examples/weld.h"
#include "common/mesh/solver/solver.h"
#include "common/model/rotation.h"

namespace rigcast::mesh_ik {
namespace {

// Of the mesh's size: a few times what rounding to floats moves a vertex by.
constexpr double kWeldTolerance = 1e-6;

void renumber(const std::vector<int>& new_of_old, Welding& welding,
              std::vector<Element>& elements) {
  const std::vector<int> old_vertices = welding.vertex_of_point;
  for (std::size_t point = 0; point < old_vertices.size(); ++point) {
    welding.vertex_of_point[new_of_old[point]] = old_vertices[point];
  }
  for (int& point : welding.point_of_vertex) point = new_of_old[point];
  for (Element& element : elements) {
    for (int& point : element.corners) point = new_of_old[point];
  }
}

Vertices points_of(const Vertices& shape, const Welding& welding) {
  return shape(Eigen::all, welding.vertex_of_point);
}

std::vector<Element> connected_elements(const Examples& examples, const Welding& welding,
                                        const Cancelled& cancelled) {
  const Vertices rest_points = points_of(examples.rest, welding);
  const Triangles triangles =
      examples.triangles.unaryExpr([&](int vertex) { return welding.point_of_vertex[vertex]; });
  std::vector<Element> elements = triangle_elements(rest_points, triangles);
  tie_pieces(rest_points, elements, cancelled);
  return elements;
}

void set_features(int example, const Vertices& points, const Neighbours& neighbours,
                  ExampleSpace& space) {
  const std::vector<Eigen::Vector3d> logarithms =
      consistent_logarithms(space.elements, neighbours, space.rest_points, points);
  for (int i = 0; i < std::ssize(space.elements); ++i) {
    const Element& element = space.elements[i];
    const Eigen::Matrix3d rotation = rotation_from_vector(logarithms[i]).toRotationMatrix();
    const Matrix32 stretch =
        rotation.transpose() * element.gradient(points) - element.gradient(space.rest_points);
    space.features[i * space.examples + example] = {stretch.cast<float>(),
                                                    logarithms[i].cast<float>()};
  }
}

// Among the corners of triangles: a stray vertex that never moves says nothing about the mesh.
void set_anchor(const Examples& examples, ExampleSpace& space) {
  Eigen::RowVectorXd motion = Eigen::RowVectorXd::Zero(examples.rest.cols());
  for (const Vertices& shape : examples.shapes) motion += (shape - examples.rest).colwise().norm();
  int stillest = examples.triangles(0, 0);
  for (const int vertex : examples.triangles.reshaped()) {
    if (motion[vertex] < motion[stillest]) stillest = vertex;
  }
  space.anchor = space.point_of_vertex[stillest];
  space.anchor_offsets.resize(3, space.examples);
  for (int i = 0; i < space.examples; ++i) {
    space.anchor_offsets.col(i) = examples.shapes[i].col(stillest) - examples.rest.col(stillest);
  }
}

}  // namespace

std::shared_ptr<const ExampleSpace> make_example_space(const Examples& examples,
                                                       const Cancelled& cancelled) {
  validate(examples);
  auto space = std::make_shared<ExampleSpace>();
  Eigen::AlignedBox3d box;
  for (const int vertex : examples.triangles.reshaped()) box.extend(examples.rest.col(vertex));
  space->size = box.diagonal().norm();

  Welding welding = weld(examples, kWeldTolerance * space->size);
  const int points = static_cast<int>(welding.vertex_of_point.size());
  space->elements = connected_elements(examples, welding, cancelled);
  for (const Element& element : space->elements) space->area += element.area;
  if (space->area == 0) refuse("no triangle of the rest shape has any area");

  throw_if_cancelled(cancelled);
  renumber(sparse_numbering(stiffness_matrix(space->elements, points)), welding, space->elements);
  space->stiffness = stiffness_matrix(space->elements, points);
  space->point_of_vertex = welding.point_of_vertex;
  space->rest_points = points_of(examples.rest, welding);

  space->examples = static_cast<int>(examples.shapes.size());
  space->features.resize(space->elements.size() * space->examples);
  const Neighbours neighbours = find_neighbours(space->elements, points);
  for (int i = 0; i < space->examples; ++i) {
    throw_if_cancelled(cancelled);
    set_features(i, points_of(examples.shapes[i], welding), neighbours, *space);
  }
  set_anchor(examples, *space);
  return space;
}

std::size_t byte_size(const ExampleSpace& space) {
  return sizeof(int) * space.point_of_vertex.size() + sizeof(double) * space.rest_points.size() +
         sizeof(Element) * space.elements.size() + sizeof(StoredFeature) * space.features.size() +
         (sizeof(double) + sizeof(int)) * space.stiffness.nonZeros();
}

}  // namespace rigcast::mesh_ik
