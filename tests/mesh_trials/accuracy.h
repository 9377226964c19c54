#pragma once

#include <string>
#include <vector>

#include "tests/mesh_trials/tube.h"

// Errors are shares of the rest shape's size, or of the bar's length.
namespace rigcast::mesh_ik {

// The worst vertex of any example, when the handles are placed as in that example.
double worst_example_error(const Examples& examples, const std::vector<int>& handle_vertices);

// The worst vertex of a bar whose only example is bent by 90 degrees.
struct BarErrors {
  double solved = 0;  // From its two ends.
  double linear = 0;  // For the linear blend of vertices that comes nearest.
};

BarErrors bar_errors(double degrees);

// examples/tentacle.
Examples tentacle_examples();

// Fox.glb of the reference data, without its skeleton.
struct Fox {
  Examples examples;               // Six frames of Walk and six of Run.
  std::vector<Vertices> left_out;  // The frames halfway between those.
  std::vector<int> handles;        // On the head, the tail and each paw.
};

Fox load_fox();

// CesiumMan.glb of the reference data, with ten frames of its walk as examples.
Examples walking_man();

// Over the vertices of all the frames that were left out.
struct FoxErrors {
  double mean = 0;
  double worst = 0;
  std::vector<double> frame_means;
};

FoxErrors fox_errors(const Fox& fox, bool with_examples);

}  // namespace rigcast::mesh_ik
