#include "common/collision/kernels.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "common/collision/kernels.cpp"
#include <hwy/foreach_target.h>

#include "common/simd/ops-inl.h"

HWY_BEFORE_NAMESPACE();
namespace rigcast::collision::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
namespace ops = simd::HWY_NAMESPACE;
using ops::kLanes;
using ops::Tag;
using ColumnTag = hn::CappedTag<double, 4>;

// The first three columns of a frame, times the first three numbers of a column, plus `sum`.
template <class Column>
HWY_INLINE Column combine(const double* frame_rows, const double* column, Column sum) {
  const ColumnTag tag;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    sum = hn::MulAdd(hn::LoadU(tag, frame_rows + 4 * axis), hn::Set(tag, column[axis]), sum);
  }
  return sum;
}

HWY_INLINE void place_link(const KernelLink& link, double sine, double cosine, const double* parent,
                           double* frame) {
  const ColumnTag tag;
  std::array<double, 16> local;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  std::copy_n(link.turns ? link.along.data() : frame, local.size(), local.begin());
  for (std::size_t at = 0; link.turns && at < link.across.size(); at += hn::Lanes(tag)) {
    const auto turned = hn::MulAdd(hn::LoadU(tag, &link.across[at]), hn::Set(tag, cosine),
                                   hn::LoadU(tag, &link.along[at]));
    hn::StoreU(hn::MulAdd(hn::LoadU(tag, &link.around[at]), hn::Set(tag, sine), turned), tag,
               &local[at]);
  }
  for (std::size_t row = 0; row < 4; row += hn::Lanes(tag)) {
    for (std::size_t column = 0; column < 16; column += 4) {
      const auto start = column == 12 ? hn::LoadU(tag, parent + 12 + row) : hn::Zero(tag);
      hn::StoreU(combine(parent + row, &local[column], start), tag, frame + column + row);
    }
  }
}

HWY_INLINE void place_spheres(const KernelLink& link, const double* frame,
                              const double* spheres_in_links, double* spheres) {
  const ColumnTag tag;
  for (std::ptrdiff_t index = link.first_sphere; index < link.end_sphere; ++index) {
    const double radius = spheres[4 * index + 3];
    for (std::size_t row = 0; row < 4; row += hn::Lanes(tag)) {
      hn::StoreU(
          combine(frame + row, spheres_in_links + 4 * index, hn::LoadU(tag, frame + 12 + row)), tag,
          spheres + 4 * index + row);
    }
    spheres[4 * index + 3] = radius;
  }
}

void place_links(std::span<const KernelLink> links, std::span<const simd::Pack> angles_rad,
                 const double* spheres_in_links, double* frames, double* spheres) {
  simd::Pack sines;
  simd::Pack cosines;
  for (std::size_t first = 0; first < links.size(); first += kLanes) {
    const ops::SinCos turn = ops::sin_cos(
        hn::Load(Tag(), &angles_rad[first / simd::kMaxLanes].lane[first % simd::kMaxLanes]));
    ops::store(turn.sin, sines);
    ops::store(turn.cos, cosines);
    for (std::size_t index = std::max<std::size_t>(first, 1);
         index < std::min(first + kLanes, links.size()); ++index) {
      const KernelLink& link = links[index];
      double* frame = frames + 16 * index;
      place_link(link, sines.lane[index - first], cosines.lane[index - first],
                 frames + std::ptrdiff_t{16} * link.parent, frame);
      place_spheres(link, frame, spheres_in_links, spheres);
    }
  }
}

void find_near_boxes(std::span<const BoxPack> boxes, int count, const double* spheres,
                     std::span<const double> reaches, std::uint64_t* masks) {
  for (std::size_t index = 0; index < reaches.size(); ++index) {
    const double* centre = spheres + 4 * index;
    std::uint64_t far = 0;
    for (int first = 0; first < count; first += kLanes) {
      const BoxPack& pack = boxes[first / simd::kMaxLanes];
      const auto load = [&](const simd::Pack& lanes) HWY_ATTR {
        return hn::Load(Tag(), &lanes.lane[first % simd::kMaxLanes]);
      };
      ops::Vec squared_distance = ops::all(0);
      for (std::size_t row = 0; row < 3; ++row) {
        ops::Vec in_box = ops::all(0);
        for (std::size_t k = 0; k < 3; ++k)
          in_box = hn::MulAdd(load(pack.box_from_world[3 * row + k]), ops::all(centre[k]), in_box);
        const ops::Vec outside =
            hn::Sub(in_box, hn::Min(hn::Max(in_box, load(pack.min[row])), load(pack.max[row])));
        squared_distance = hn::MulAdd(outside, outside, squared_distance);
      }
      std::array<std::uint8_t, 8> bits{};
      hn::StoreMaskBits(Tag(), hn::Gt(squared_distance, ops::all(reaches[index] * reaches[index])),
                        bits.data());
      far |= std::uint64_t{bits[0]} << first;
    }
    masks[index] = ~far;
  }
}

}  // namespace

Kernels collision_kernels() { return {place_links, find_near_boxes}; }

}  // namespace rigcast::collision::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rigcast::collision {

HWY_EXPORT(collision_kernels);

Kernels choose_kernels() { return HWY_DYNAMIC_DISPATCH(collision_kernels)(); }

}  // namespace rigcast::collision
#endif
