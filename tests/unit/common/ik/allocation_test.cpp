#include <gtest/gtest.h>

#include <cstdlib>
#include <new>

#include "tests/unit/common/ik/fixtures.h"

namespace {
thread_local long allocations = 0;
}  // namespace

// Out of line, or the compiler sees malloc() paired with delete.
[[gnu::noinline]] void* operator new(std::size_t size) {
  ++allocations;
  void* memory = std::malloc(size);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}
[[gnu::noinline]] void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
  ++allocations;
  return std::malloc(size);
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*size*/) noexcept {
  std::free(memory);
}

namespace rigcast::test {
namespace {

void expect_no_allocation(const Skeleton& skeleton, const ik::Problem& problem, const Pose& seed) {
  ik::Workspace workspace;
  ik::Answer answer;
  const long cold = allocations;
  ik::solve(skeleton, problem, seed, workspace, answer);
  const long warm = allocations;
  ik::solve(skeleton, problem, seed, workspace, answer);
  EXPECT_EQ(allocations - warm, 0);
  EXPECT_GT(warm, cold);
}

TEST(IkAllocation, AWarmWorkspaceAllocatesNothing) {
  for (int number = 0; number < 30; ++number) {
    SCOPED_TRACE(number);
    Random random(number);
    const Skeleton skeleton = compile(random_rig(random, {.affine = number % 2 == 0}));
    ik::Problem problem{.options = {.search = static_cast<ik::Search>(number % 3),
                                    .method = static_cast<ik::Method>(number / 3 % 3),
                                    .max_iterations = 80}};
    for (int i = 0; i < 4; ++i) {
      problem.goals.push_back(random_goal_at(random, skeleton, random_pose(random, skeleton)));
      problem.goals.back().priority = i / 2;
    }
    problem.options.posture = {{1, 2, 3}, skeleton.rest_pose};
    expect_no_allocation(skeleton, problem, random_pose(random, skeleton));
  }
}

TEST(IkAllocation, NorDoesAnArmWhetherItReachesOrNot) {
  const Skeleton arm = compile(six_axis_arm());
  expect_no_allocation(arm, {{position_goal(arm, "tip", {0.3, 0.3, 0.5})}}, arm.rest_pose);
  expect_no_allocation(arm, {{position_goal(arm, "tip", {3, 3, 5})}}, arm.rest_pose);
}

}  // namespace
}  // namespace rigcast::test
