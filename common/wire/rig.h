#pragma once

#include "common/model/edit.h"
#include "common/model/rig.h"
#include "rigcast/v1/edit.pb.h"
#include "rigcast/v1/rig.pb.h"

// Descriptions. Readers refuse what the model cannot hold; compile() checks the rest.
namespace rigcast::wire {

// The latest version of .rig files and stored structures. A rig is written in the earliest version
// that holds it, so older programs read all that they can, and refuse what they would misread.
inline constexpr unsigned kRigVersion = 2;

void require_known_version(const v1::Rig& rig);

Rig read(const v1::Rig& rig);
Part read(const v1::Part& part);
Node read(const v1::Node& node);
Joint read(const v1::Joint& joint);
Loop read(const v1::Loop& loop);
Exclusion read(const v1::Exclusion& exclusion);
Range read(const v1::Range& range);
RotationLimits read(const v1::RotationLimits& limits);
Shape read(const v1::Shape& shape);
Material read(const v1::Material& material);
Clip read(const v1::Clip& clip);
Interpolation read(v1::Interpolation interpolation);
Track read(const v1::Track& track);
ClipPin read(const v1::ClipPin& pin);
Motion read(const v1::Motion& motion);
Edit read(const v1::Edit& edit);

void write(const Rig& rig, v1::Rig& out);
void write(const Node& node, v1::Node& out);
void write(const Joint& joint, v1::Joint& out);
void write(const Loop& loop, v1::Loop& out);
void write(const Shape& shape, v1::Shape& out);
void write(const Material& material, v1::Material& out);
void write(const Clip& clip, v1::Clip& out);  // Its hash if it has one, else its tracks.
void write(const Track& track, v1::Track& out);
void write(const ClipPin& pin, v1::ClipPin& out);
void write(const Motion& motion, v1::Motion& out);

v1::UpAxis to_wire(UpAxis axis);

ExampleSources read(const v1::MeshExamples& examples);
void write(const ExampleSources& sources, v1::MeshExamples& out);

}  // namespace rigcast::wire
