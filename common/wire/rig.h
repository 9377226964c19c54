#pragma once

#include "model/edit.h"
#include "model/rig.h"
#include "rigcast/v1/edit.pb.h"
#include "rigcast/v1/rig.pb.h"

// Descriptions. Readers refuse what the model cannot hold; compile() checks the rest.
namespace rigcast::wire {

// Of .rig files and stored structures.
inline constexpr unsigned kRigVersion = 1;

void require_known_version(const v1::Rig& rig);

Rig read(const v1::Rig& rig);
Part read(const v1::Part& part);
Node read(const v1::Node& node);
Joint read(const v1::Joint& joint);
Range read(const v1::Range& range);
RotationLimits read(const v1::RotationLimits& limits);
Shape read(const v1::Shape& shape);
Material read(const v1::Material& material);
Clip read(const v1::Clip& clip);
Interpolation read(v1::Interpolation interpolation);
Track read(const v1::Track& track);
Edit read(const v1::Edit& edit);

void write(const Rig& rig, v1::Rig& out);
void write(const Node& node, v1::Node& out);
void write(const Joint& joint, v1::Joint& out);
void write(const Shape& shape, v1::Shape& out);
void write(const Material& material, v1::Material& out);
void write(const Clip& clip, v1::Clip& out);  // Its hash if it has one, else its tracks.
void write(const Track& track, v1::Track& out);

v1::UpAxis to_wire(UpAxis axis);

}  // namespace rigcast::wire
