#pragma once

#include <Eigen/Core>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <random>

namespace rigcast::ik {

// The draws behind restarts. Every solve begins with a new one, so that answers repeat; the engine
// is one word long, so that this costs nothing.
class Sampler {
 public:
  double between(double lower, double upper) {
    constexpr int kUnusedBits = 11;
    return lower + (upper - lower) * 0x1p-53 * static_cast<double>(engine_() >> kUnusedBits);
  }

  Eigen::Vector3d direction() {
    const double z = between(-1, 1);
    const double longitude_rad = between(-std::numbers::pi, std::numbers::pi);
    const double radius = std::sqrt(1 - z * z);
    return {radius * std::cos(longitude_rad), radius * std::sin(longitude_rad), z};
  }

 private:
  std::linear_congruential_engine<std::uint64_t, 6364136223846793005U, 1442695040888963407U, 0>
      engine_;
};

}  // namespace rigcast::ik
