#pragma once

#include "common/model/mesh.h"

// Triangles, normals and texture coordinates for the shapes of model/shape.h, placed as it says.
// `segments` is the number of sides around the z axis, a multiple of 4.
namespace rigcast {

Primitive unit_box();
Primitive unit_cylinder(int segments);  // Radius 1, length 1.
Primitive unit_cone(int segments);      // Radius 1, length 1.
Primitive unit_circle(int segments);
Primitive unit_rectangle();

// A length of 0 gives a sphere.
Primitive capsule(double radius, double length, int segments);

// A square that stands for a plane without bounds. A texture repeats once per unit of length.
Primitive plane_patch(double half_width);

// An octahedron from the origin to z = 1, with radius 1 near its head.
Primitive unit_bone();

}  // namespace rigcast
