#pragma once

#include <optional>

#include "client/cli/command.h"
#include "rigcast/v1/mesh_service.pb.h"

// What is typed about deformable meshes.
namespace rigcast::cli {

Parameters example_parameters();

// Nothing if no example flag was given.
std::optional<v1::MeshExamples> read_examples(const Invocation& invocation);

Parameters mesh_problem_parameters();

v1::MeshProblem read_mesh_problem(const Invocation& invocation, const v1::MeshInfo& mesh);

// The vertices as --handle takes them, such as "0-15,40".
std::string show_vertices(const v1::MeshHandle& handle);

}  // namespace rigcast::cli
