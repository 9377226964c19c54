#pragma once

#include <string>
#include <vector>

#include "model/asset.h"
#include "model/joint.h"

namespace rigcast {

enum class Interpolation {
  kLinear,  // Rotations go at a steady rate, the short way round.
  kStep,
  kCubic,   // Hermite spline with the tangents given, as in glTF.
  kSmooth,  // Hermite spline with tangents chosen so that it never overshoots a key.
};

// The keys of one channel of one joint. It holds its first and last values outside its times.
struct Track {
  std::string joint;
  Channel channel = Channel::kValues;
  Interpolation interpolation = Interpolation::kLinear;
  std::vector<double> times_s;       // Strictly increasing; at least one.
  std::vector<double> values;        // The channel's numbers, key after key.
  std::vector<double> in_tangents;   // kCubic only: laid out as `values`, per second.
  std::vector<double> out_tangents;  // The same.
};

struct Motion {
  std::vector<Track> tracks;
};

struct Clip {
  std::string name;
  Asset<Motion> motion;
};

// The times of the first and last keys; both 0 when there are none.
Range time_span_s(const Motion& motion);

// Throws unless times increase, the arrays agree in size and numbers are finite.
void validate(const Motion& motion);

}  // namespace rigcast
