#pragma once

#include "common/model/mesh.h"

namespace rigcast::formats {

// Makes one vertex of those whose position, normal, texture coordinates and colour all agree,
// keeping the order in which they first come. The primitive must have no other arrays.
void join_identical_vertices(Primitive& primitive);

}  // namespace rigcast::formats
