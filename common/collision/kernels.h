#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "common/simd/pack.h"

// What every check begins with, compiled for each instruction set: FK for the links and their
// spheres, and those spheres against the boxes around what is fixed.
namespace rigcast::collision {

// Matrices are 4 by 4, column after column. A sphere is x y z and a radius.
struct KernelLink {
  // For a joint that turns: parent_from_link = along + cos * across + sin * around.
  std::array<double, 16> along{};
  std::array<double, 12> across{};
  std::array<double, 12> around{};
  bool turns = false;
  int parent = 0;
  int first_sphere = 0;
  int end_sphere = 0;
};

// Oriented boxes, one in each lane.
struct BoxPack {
  std::array<simd::Pack, 9> box_from_world;  // A rotation, row after row.
  std::array<simd::Pack, 3> min;
  std::array<simd::Pack, 3> max;
};

inline constexpr int kMaxPackedBoxes = 64;

struct Kernels {
  // Fills in the frames of all links but the first, and the centres of their spheres. `angles_rad`
  // has a lane for each link. The frame of one that does not turn holds its parent_from_link on
  // entry.
  void (*place)(std::span<const KernelLink> links, std::span<const simd::Pack> angles_rad,
                const double* spheres_in_links, double* frames, double* spheres);

  // Clears a sphere's bit for each of the first `count` boxes that lies beyond its entry of
  // `reaches`, and sets the others.
  void (*find_near_boxes)(std::span<const BoxPack> boxes, int count, const double* spheres,
                          std::span<const double> reaches, std::uint64_t* masks);
};

// For the best instruction set that this CPU has.
Kernels choose_kernels();

}  // namespace rigcast::collision
