#pragma once

#include <string_view>

namespace rigcast::test {

// Two links of length 1 that turn about z, so that `tool` is at
// (cos s + cos(s + e), sin s + sin(s + e), 0). Beside them, a slider and a ball joint.
inline constexpr std::string_view kPlanarArm = R"(
  nodes { name: "base" }
  nodes { name: "upper" parent: "base" mass: 1 center_of_mass { x: 0.5 }
          joint { name: "shoulder" revolute { limits { lower: -2.5 upper: 2.5 } } } }
  nodes { name: "lower" parent: "upper" transform { translation { x: 1 } }
          joint { name: "elbow" revolute { limits { lower: -2.5 upper: 2.5 } } } }
  nodes { name: "tool" parent: "lower" transform { translation { x: 1 } } }
  nodes { name: "lift" parent: "base" joint { prismatic { limits { lower: 0 upper: 2 } } } }
  nodes { name: "head" parent: "lift" joint { ball {} } }
)";

}  // namespace rigcast::test
