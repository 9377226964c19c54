#include "common/mesh/examples/example_space.h"

#include "common/base/error.h"
#include "common/mesh/cholesky/ordering.h"
#include "common/mesh/examples/logarithms.h"
#include "common/mesh/examples/weld.h"
#include "common/mesh/solver/solver.h"

namespace rigcast::mesh_ik {
namespace {

// Of the mesh's size: a few times what rounding to floats moves a vertex by.
constexpr double kWeldTolerance = 1e-6;

void renumber(const Eigen::VectorXi& new_of_old, Welding& welding, std::vector<Element>& elements) {
  const std::vector<int> old_vertices = welding.vertex_of_point;
  for (int point = 0; point < new_of_old.size(); ++point) {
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

std::vector<ElementBlock> element_blocks(const std::vector<Element>& elements,
                                         const Vertices& rest_points) {
  std::vector<ElementBlock> blocks((elements.size() + kBlockSize - 1) / kBlockSize);
  for (int i = 0; i < std::ssize(elements); ++i) {
    ElementBlock& block = blocks[i / kBlockSize];
    const int lane = i % kBlockSize;
    const Matrix32& rows = elements[i].from_corners;
    const Matrix32 gradient = elements[i].gradient(rest_points);
    for (int k = 0; k < 6; ++k) block.rest_gradient[k][lane] = gradient(k % 3, k / 3);
    block.from_edges[lane] = {rows(1, 0), rows(1, 1), rows(2, 0), rows(2, 1)};
    block.corners[lane] = elements[i].corners;
  }
  return blocks;
}

[[gnu::flatten]] void set_features(int example, const std::vector<Element>& elements,
                                   const Vertices& points, const Logarithms& logarithms,
                                   Blocks& blocks) {
  for (int i = 0; i < std::ssize(elements); ++i) {
    const int lane = i % kBlockSize;
    const ElementBlock& rest = blocks.elements[i / kBlockSize];
    FeatureBlock& feature = blocks.features[i / kBlockSize * blocks.examples + example];
    const Eigen::Matrix3d rotation = logarithms.exponential(i).toRotationMatrix();
    const Matrix32 stretch = rotation.transpose() * elements[i].gradient(points);
    for (int k = 0; k < 6; ++k) {
      feature.stretch[k][lane] =
          static_cast<float>(stretch(k % 3, k / 3) - rest.rest_gradient[k][lane]);
    }
    for (int k = 0; k < 3; ++k) feature.logarithm[k][lane] = static_cast<float>(logarithms[i][k]);
  }
}

void set_examples(const Examples& examples, const Welding& welding,
                  const std::vector<Element>& elements, const Cancelled& cancelled,
                  ExampleSpace& space) {
  Blocks& blocks = space.blocks;
  blocks.examples = static_cast<int>(examples.shapes.size());
  blocks.elements = element_blocks(elements, space.rest_points);
  blocks.features.resize(blocks.elements.size() * blocks.examples);
  space.offsets.reserve(blocks.examples);
  Logarithms logarithms(elements, space.rest_points);
  for (int i = 0; i < blocks.examples; ++i) {
    throw_if_cancelled(cancelled);
    const Vertices points = points_of(examples.shapes[i], welding);
    logarithms.find(points);
    set_features(i, elements, points, logarithms, blocks);
    space.offsets.emplace_back((points - space.rest_points).cast<float>());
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
  space.anchor_offsets.resize(3, space.examples());
  for (int i = 0; i < space.examples(); ++i) {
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
  std::vector<Element> elements = connected_elements(examples, welding, cancelled);
  for (const Element& element : elements) space->area += element.area;
  if (space->area == 0) refuse("no triangle of the rest shape has any area");

  throw_if_cancelled(cancelled);
  const Eigen::SparseMatrix<double> upper = stiffness_matrix(elements, points);
  const Numbering numbering = sparse_numbering(upper);
  renumber(numbering.indices(), welding, elements);
  space->stiffness = upper.selfadjointView<Eigen::Upper>().twistedBy(numbering);
  space->pattern = factor_pattern(space->stiffness);
  space->point_of_vertex = welding.point_of_vertex;
  space->rest_points = points_of(examples.rest, welding);

  set_examples(examples, welding, elements, cancelled, *space);
  set_anchor(examples, *space);
  return space;
}

std::size_t byte_size(const ExampleSpace& space) {
  return sizeof(int) * space.point_of_vertex.size() +
         (sizeof(double) + sizeof(float) * space.examples()) * space.rest_points.size() +
         sizeof(ElementBlock) * space.blocks.elements.size() +
         sizeof(FeatureBlock) * space.blocks.features.size() +
         (sizeof(double) + sizeof(int)) * space.stiffness.nonZeros() + space.pattern.byte_size();
}

}  // namespace rigcast::mesh_ik
