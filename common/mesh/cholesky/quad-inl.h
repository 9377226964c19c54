// Four doubles that travel together, such as a point's x, y and z and a zero. Included once for
// each instruction set, hence Highway's guard.
#if defined(RIGCAST_MESH_QUAD_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef RIGCAST_MESH_QUAD_INL_H_
#undef RIGCAST_MESH_QUAD_INL_H_
#else
#define RIGCAST_MESH_QUAD_INL_H_
#endif

#include <hwy/highway.h>

#include <array>

HWY_BEFORE_NAMESPACE();
namespace rigcast::mesh_ik::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using QuadTag = hn::CappedTag<double, 4>;
inline constexpr int kQuadLanes = static_cast<int>(hn::MaxLanes(QuadTag()));
inline constexpr int kQuadParts = 4 / kQuadLanes;

struct Quad {
  std::array<hn::Vec<QuadTag>, kQuadParts> parts;
};

HWY_INLINE Quad quad_of(double value) {
  Quad quad;
  for (auto& part : quad.parts) part = hn::Set(QuadTag(), value);
  return quad;
}

HWY_INLINE Quad load_quad(const double* from) {
  Quad quad;
  for (int i = 0; i < kQuadParts; ++i) quad.parts[i] = hn::LoadU(QuadTag(), from + i * kQuadLanes);
  return quad;
}

HWY_INLINE void store_quad(const Quad& quad, double* to) {
  for (int i = 0; i < kQuadParts; ++i) hn::StoreU(quad.parts[i], QuadTag(), to + i * kQuadLanes);
}

HWY_INLINE Quad plus(Quad a, const Quad& b) {
  for (int i = 0; i < kQuadParts; ++i) a.parts[i] = hn::Add(a.parts[i], b.parts[i]);
  return a;
}

HWY_INLINE Quad minus(Quad a, const Quad& b) {
  for (int i = 0; i < kQuadParts; ++i) a.parts[i] = hn::Sub(a.parts[i], b.parts[i]);
  return a;
}

HWY_INLINE Quad product(Quad a, const Quad& b) {
  for (int i = 0; i < kQuadParts; ++i) a.parts[i] = hn::Mul(a.parts[i], b.parts[i]);
  return a;
}

HWY_INLINE Quad plus_product(Quad sum, const Quad& a, const Quad& b) {
  for (int i = 0; i < kQuadParts; ++i) {
    sum.parts[i] = hn::MulAdd(a.parts[i], b.parts[i], sum.parts[i]);
  }
  return sum;
}

HWY_INLINE Quad minus_product(Quad sum, const Quad& a, const Quad& b) {
  for (int i = 0; i < kQuadParts; ++i) {
    sum.parts[i] = hn::NegMulAdd(a.parts[i], b.parts[i], sum.parts[i]);
  }
  return sum;
}

}  // namespace rigcast::mesh_ik::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
