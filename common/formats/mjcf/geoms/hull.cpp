#include "common/formats/mjcf/geoms/hull.h"

#include <libqhull_r/libqhull_r.h>

#include <array>
#include <cstdio>
#include <memory>
#include <string>
#include <utility>

namespace rigcast::formats::mjcf {
namespace {

void add_triangle(qhT& qh, const facetT& facet, Primitive& hull) {
  std::array<std::uint32_t, 3> corners{};
  for (int i = 0; i < 3; ++i) {
    const auto* vertex = static_cast<const vertexT*>(*SETelemaddr_(facet.vertices, i, void));
    corners.at(i) = qh_pointid(&qh, vertex->point);
  }
  if (facet.toporient) std::swap(corners[0], corners[1]);
  hull.indices.insert(hull.indices.end(), corners.begin(), corners.end());
}

}  // namespace

Primitive convex_hull(std::vector<float> positions) {
  Primitive hull{.positions = std::move(positions)};
  if (hull.vertex_count() < 4) return hull;
  std::vector<double> points(hull.positions.begin(), hull.positions.end());
  // Qhull's C interface wants a file for its complaints.
  std::array<char, 256> unread{};
  const std::unique_ptr<FILE, int (*)(FILE*)> complaints(
      fmemopen(unread.data(), unread.size(), "w"), fclose);
  const auto qh = std::make_unique<qhT>();
  qh_zero(qh.get(), complaints.get());
  std::string command = "qhull Qt Pp";
  if (qh_new_qhull(qh.get(), 3, static_cast<int>(hull.vertex_count()), points.data(), False,
                   command.data(), nullptr, complaints.get()) == 0) {
    for (const facetT* facet = qh->facet_list; facet->next != nullptr; facet = facet->next) {
      add_triangle(*qh, *facet, hull);
    }
  }
  int unfreed = 0;
  qh_freeqhull(qh.get(), False);
  qh_memfreeshort(qh.get(), &unfreed, &unfreed);
  return hull;
}

}  // namespace rigcast::formats::mjcf
