#include "common/mesh/solver/kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "common/mesh/solver/kernels.cpp"
#include <hwy/foreach_target.h>

#include "common/mesh/cholesky/quad-inl.h"
#include "common/mesh/solver/blend-inl.h"

HWY_BEFORE_NAMESPACE();
namespace rigcast::mesh_ik::HWY_NAMESPACE {
namespace {

using simd::Pack;

static_assert(kBlockSize % kLanes == 0);
constexpr int kGroupsInBlock = kBlockSize / kLanes;

int group_count(const Blocks& blocks) {
  return kGroupsInBlock * static_cast<int>(blocks.elements.size());
}

HWY_INLINE Lanes lanes_of(const Blocks& blocks, int group) {
  const int block = group / kGroupsInBlock;
  return {&blocks.elements[block], blocks.features.data() + block * blocks.examples,
          blocks.examples, group % kGroupsInBlock * kLanes,
          block + kBlocksAhead >= std::ssize(blocks.elements)};
}

HWY_INLINE void add_to(Pack& total, Vec more) { ops::store(ops::load(total) + more, total); }

double sum_of_lanes(const Pack& pack) {
  double sum = 0;
  for (int i = 0; i < kLanes; ++i) sum += pack.lane[i];
  return sum;
}

// Points are read and written a quad at a time, while the blend has an element in each lane. This
// holds a gradient on its way from one layout to the other: for each tangent, a quad for each lane.
using GradientQuads = std::array<std::array<double, 4 * kLanes>, 2>;

// Points are numbered for the factor, so an element's are seldom next to the last one's.
HWY_INLINE void prefetch_points(const Lanes& lanes, const double* points) {
  if (lanes.is_near_end) return;
  for (int i = 0; i < kLanes; ++i) {
    for (const int corner : lanes.elements[1].corners[lanes.first + i]) {
      hwy::Prefetch(points + 4 * corner);
    }
  }
}

// G x.
HWY_INLINE Gradient gather(const Lanes& lanes, const double* points) {
  alignas(64) GradientQuads quads;
  for (int i = 0; i < kLanes; ++i) {
    const std::array<int, 3>& corners = lanes.elements->corners[lanes.first + i];
    const std::array<double, 4>& from_edges = lanes.elements->from_edges[lanes.first + i];
    const Quad origin = load_quad(points + 4 * corners[0]);
    const Quad a = minus(load_quad(points + 4 * corners[1]), origin);
    const Quad b = minus(load_quad(points + 4 * corners[2]), origin);
    for (int t = 0; t < 2; ++t) {
      store_quad(plus_product(product(a, quad_of(from_edges[t])), b, quad_of(from_edges[2 + t])),
                 &quads[t][4 * i]);
    }
  }
  Gradient gradient;
  Vec zero;
  for (int t = 0; t < 2; ++t) {
    hn::LoadInterleaved4(ops::Tag(), quads[t].data(), gradient[t][0], gradient[t][1],
                         gradient[t][2], zero);
  }
  return gradient;
}

// Adds G^T m to loads that are `stride` numbers apart.
HWY_INLINE void scatter(const Lanes& lanes, const Gradient& m, std::ptrdiff_t stride,
                        double* loads) {
  alignas(64) GradientQuads quads;
  for (int t = 0; t < 2; ++t) {
    hn::StoreInterleaved4(m[t][0], m[t][1], m[t][2], ops::all(0), ops::Tag(), quads[t].data());
  }
  for (int i = 0; i < kLanes; ++i) {
    const std::array<int, 3>& corners = lanes.elements->corners[lanes.first + i];
    const std::array<double, 4>& from_edges = lanes.elements->from_edges[lanes.first + i];
    const Quad u = load_quad(&quads[0][4 * i]);
    const Quad v = load_quad(&quads[1][4 * i]);
    const Quad a = plus_product(product(u, quad_of(from_edges[0])), v, quad_of(from_edges[1]));
    const Quad b = plus_product(product(u, quad_of(from_edges[2])), v, quad_of(from_edges[3]));
    double* origin = loads + stride * corners[0];
    double* second = loads + stride * corners[1];
    double* third = loads + stride * corners[2];
    store_quad(minus(load_quad(origin), plus(a, b)), origin);
    store_quad(plus(load_quad(second), a), second);
    store_quad(plus(load_quad(third), b), third);
  }
}

HWY_INLINE Vec3 difference(const Vec3& a, const Vec3& b) {
  return {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
}

void add_load(const Blocks& blocks, const double* weights, double* load) {
  for (int group = 0, end = group_count(blocks); group < end; ++group) {
    const Lanes lanes = lanes_of(blocks, group);
    prefetch_points(lanes, load);
    scatter(lanes, blend_of(lanes, weights).gradient, 4, load);
  }
}

double energy(const Blocks& blocks, const double* weights, const double* points, double* slope) {
  Pack total;
  std::vector<Pack> slopes(slope != nullptr ? blocks.examples : 0);
  for (int group = 0, end = group_count(blocks); group < end; ++group) {
    const Lanes lanes = lanes_of(blocks, group);
    prefetch_points(lanes, points);
    const Blend blend = blend_of(lanes, weights);
    const Gradient found = gather(lanes, points);
    const Gradient error = {difference(blend.gradient[0], found[0]),
                            difference(blend.gradient[1], found[1])};
    add_to(total, dot_product(error, error));
    if (slope == nullptr) continue;
    const Feature pull = blend.pull_back(error);
    for (int k = 0; k < lanes.examples; ++k) {
      const Feature feature = lanes.feature(k);
      add_to(slopes[k], dot_product(pull.stretch, feature.stretch) +
                            ops::dot(pull.logarithm, feature.logarithm));
    }
  }
  for (std::size_t k = 0; k < slopes.size(); ++k) slope[k] = sum_of_lanes(slopes[k]);
  return sum_of_lanes(total);
}

void add_derivatives(const Blocks& blocks, const double* weights, double* loads, double* products) {
  const int count = blocks.examples;
  std::vector<std::array<Pack, 6>> derivatives(count);
  std::vector<Pack> sums(count * (count + 1) / 2);
  for (int group = 0, end = group_count(blocks); group < end; ++group) {
    const Lanes lanes = lanes_of(blocks, group);
    const Blend blend = blend_of(lanes, weights);
    Pack* sum = sums.data();
    for (int i = 0; i < count; ++i) {
      const Gradient derivative = blend.derivative(lanes.feature(i));
      ops::store3(derivative[0], &derivatives[i][0]);
      ops::store3(derivative[1], &derivatives[i][3]);
      for (int j = 0; j <= i; ++j) {
        add_to(*sum++, dot_product(derivative, {ops::load3(&derivatives[j][0]),
                                                ops::load3(&derivatives[j][3])}));
      }
      scatter(lanes, derivative, 4 * count, loads + 4 * i);
    }
  }
  const Pack* sum = sums.data();
  for (int i = 0; i < count; ++i) {
    for (int j = 0; j <= i; ++j) {
      products[i * count + j] = products[j * count + i] = sum_of_lanes(*sum++);
    }
  }
}

}  // namespace

BlendKernels own_blend_kernels() { return {add_load, energy, add_derivatives}; }

}  // namespace rigcast::mesh_ik::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rigcast::mesh_ik {

HWY_EXPORT(own_blend_kernels);

BlendKernels blend_kernels() { return HWY_DYNAMIC_DISPATCH(own_blend_kernels)(); }

}  // namespace rigcast::mesh_ik
#endif
