#include "common/ik/workspace.h"

namespace rigcast::ik {

Workspace::Workspace() : parts_(std::make_unique<Parts>()) {}
Workspace::~Workspace() = default;
Workspace::Workspace(Workspace&&) noexcept = default;
Workspace& Workspace::operator=(Workspace&&) noexcept = default;

void Workspace::Parts::solve(Search search, Answer& answer, Ways ways) {
  if (solvers.problem.options.collisions) {
    avoider.solve(search, ways, answer);
  } else {
    solvers.solve(search, answer);
  }
}

void Workspace::Parts::solve_step(Continuity& continuity, Answer& answer, Ways ways) {
  if (solvers.problem.options.collisions) {
    avoider.solve_step(continuity, ways, answer);
  } else {
    solvers.solve_step(continuity, answer);
  }
}

}  // namespace rigcast::ik
