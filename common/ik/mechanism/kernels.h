#pragma once

#include <array>
#include <span>

#include "common/simd/pack.h"

// The core's inner loops, compiled for each instruction set. Their lanes hold the entries of one
// matrix, where those of lanes/ hold different attempts.
namespace rigcast::ik {

// An affine transform, column after column. No column straddles two cache lines.
struct alignas(32) PlainFrame : std::array<double, 16> {};

struct Placement {
  PlainFrame parent_from_link = {};  // Before its turn about z.
  int parent = 0;
};

// A symmetric matrix, of which each column is kept from the diagonal down. `stride` is a whole
// number of packs, and what lies above the diagonal or past `rows` is of no account.
struct Symmetric {
  double* entries = nullptr;
  int rows = 0;
  int stride = 0;
};

struct Kernels {
  // Fills in all frames but the first. `angles_rad` has a lane for each link.
  void (*place)(std::span<const Placement> links, std::span<const simd::Pack> angles_rad,
                std::span<PlainFrame> frames);

  // Adds sign * c c' for each column c. They must be zero outside the rows from `first` to `end`,
  // as far as the matrix goes, and readable for a pack beyond it.
  void (*add_outer_products)(std::span<const double* const> columns, int first, int end,
                             double sign, const Symmetric& sum);

  // Solves (matrix + diag(ridge)) x = b, where `x` holds b on entry. The matrix must be positive
  // semidefinite but for rounding. `scratch` is aligned, and has room for two such matrices.
  // A null `ridge` solves by the factors that the last call left there.
  void (*solve)(const Symmetric& matrix, const double* ridge, double* scratch, double* x);
};

// For the best instruction set that this CPU has.
Kernels choose_kernels();

}  // namespace rigcast::ik
