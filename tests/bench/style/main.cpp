// How well styles guess the joints that goals leave free, and what they cost.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "common/ik/solve.h"
#include "tests/bench/bench/race.h"
#include "tests/bench/bench/table.h"
#include "tests/bench/style/baselines.h"
#include "tests/support/paths.h"

namespace rigcast::bench {
namespace {

constexpr int kTestFrames = 30;
constexpr std::array kRidges = {1e-5, 1e-4, 1e-3, 1e-2};
constexpr std::size_t kUsualRidge = 2;
constexpr std::size_t kTimedFrames = 1700;
constexpr std::size_t kFramesPerDragStep = 2;  // The captures have 120 a second.
constexpr std::size_t kFramesPerColdSolve = 10;
constexpr double kTargetTrainingS = 20;
constexpr double kTargetDragStepMs = 4;

using PriorPointer = std::shared_ptr<const style::Prior>;

std::filesystem::path clip_path(const std::string& name, const char* folder = "cmu") {
  return test::data_dir() / "bvh" / folder / (name + ".bvh");
}

struct Split {
  style::Sequence training;
  style::Sequence tests;
};

Split split_thirds(style::Sequence frames, bool tests_first_third) {
  if (tests_first_third) std::ranges::reverse(frames);
  const std::size_t cut = frames.size() * 2 / 3;
  Split split{{frames.begin(), frames.begin() + static_cast<std::ptrdiff_t>(cut)}};
  for (int i = 0; i < kTestFrames; ++i) {
    split.tests.push_back(frames[cut + (frames.size() - 1 - cut) * i / (kTestFrames - 1)]);
  }
  return split;
}

std::vector<std::string> compare(const std::filesystem::path& clip, bool tests_first_third) {
  const Capture capture(clip);
  const Skeleton& skeleton = capture.skeleton;
  const Split split = split_thirds(capture.frames, tests_first_third);
  const style::Style style = style::train(skeleton, {split.training});
  const PriorPointer prior = style::make_prior(skeleton, style);
  const GaussianPrior gaussian(capture, style, split.training);

  double from_rest = 0;
  double from_nearest = 0;
  double styled = 0;
  std::array<double, kRidges.size()> by_ridge{};
  int reached = 0;
  for (const Pose& truth : split.tests) {
    const auto add = [&](double& mean, const Pose& pose) {
      mean += capture.error(truth, pose) / kTestFrames;
    };
    const Pose nearest = nearest_pose(capture, split.training, truth);
    add(from_rest, solve_from_rest(capture, truth));
    add(from_nearest, solve_from(capture, nearest, truth));
    for (std::size_t i = 0; i < kRidges.size(); ++i) {
      add(by_ridge.at(i), gaussian.solve(nearest, truth, kRidges.at(i)));
    }
    ik::Problem problem = capture.all_goals(truth);
    problem.options.styles = {{prior}};
    const ik::Answer answer = ik::solve(skeleton, problem, skeleton.rest_pose);
    add(styled, answer.pose);
    reached += answer.outcome == ik::Outcome::kReached ? 1 : 0;
  }
  const auto cell = [](double error) { return fmt::format("{:.3f}", error); };
  return {"`" + clip.stem().string() + "`",
          tests_first_third ? "first" : "last",
          cell(from_rest),
          cell(from_nearest),
          cell(by_ridge[kUsualRidge]),
          cell(std::ranges::min(by_ridge)),
          "**" + cell(styled) + "**" + (styled < from_nearest ? "" : " (MISSES)"),
          fmt::format("{} of {}", reached, kTestFrames)};
}

void report_errors(const char* heading, const char* folder, const std::vector<std::string>& names) {
  Table table({heading, "Third", "Plain IK from rest", "From the nearest pose", "Gaussian prior",
               "Gaussian, best ridge", "Style", "Style reaches"});
  for (const bool tests_first_third : {false, true}) {
    for (const std::string& name : names) {
      table.add(compare(clip_path(name, folder), tests_first_third));
    }
  }
  table.print();
}

std::string against(double value, double target) {
  if (target == 0) return figure(value);
  return fmt::format("{} ({}{})", figure(value), value < target ? "" : "MISSES ", target);
}

struct Trial {
  std::string name;
  std::vector<ik::StyleUse> styles;
  bool drags = true;  // Each solve goes on from the one before, and not from rest.
  double lift = 0;    // Of the left hand's goal, which then has a lower priority.
  double target_ms = 0;
};

std::vector<std::string> time_solves(Trial trial, const Capture& capture,
                                     const style::Sequence& frames) {
  ik::Workspace workspace;
  ik::Answer answer{.pose = capture.skeleton.rest_pose};
  std::vector<double> times_ms;
  int reached = 0;
  const std::size_t stride = trial.drags ? kFramesPerDragStep : kFramesPerColdSolve;
  for (std::size_t frame = 0; frame < frames.size(); frame += stride) {
    ik::Problem problem = capture.all_goals(frames[frame]);
    problem.options.styles = trial.styles;
    if (trial.drags && frame > 0) problem.options.search = ik::Search::kLocal;
    std::get<ik::PoseGoal>(problem.goals[1].kind).position->y() += trial.lift;
    problem.goals[1].priority = trial.lift > 0 ? 1 : 0;
    const Pose seed = trial.drags ? answer.pose : capture.skeleton.rest_pose;
    const double start_us = thread_cpu_us();
    ik::solve(capture.skeleton, problem, seed, workspace, answer);
    const double taken_ms = (thread_cpu_us() - start_us) / 1000;
    if (trial.drags) {
      for (std::size_t i = 0; i < trial.styles.size(); ++i) {
        trial.styles[i].latent = answer.latents[i];
      }
      if (frame == 0) continue;
    }
    times_ms.push_back(taken_ms);
    reached += answer.outcome == ik::Outcome::kReached ? 1 : 0;
  }
  return {trial.name, against(quantile(times_ms, 0.5), trial.target_ms),
          against(quantile(times_ms, 0.99), trial.target_ms),
          fmt::format("{} of {}", reached, times_ms.size())};
}

void report_times() {
  const Capture zombie(clip_path("104_41_first1200"));
  const Capture walk(clip_path("12_01"));
  const Skeleton& skeleton = zombie.skeleton;
  style::Sequence more = walk.frames;
  more.resize(kTimedFrames - zombie.frames.size());
  const double start_us = thread_cpu_us();
  const style::Style both = style::train(skeleton, {zombie.frames, more});
  const double trained_us = thread_cpu_us();
  style::make_prior(skeleton, both);
  const double prepared_us = thread_cpu_us();
  Table training({"Frames", "Training, s", "Preparing for a rig, ms"});
  training.add({std::to_string(both.trained_poses),
                against((trained_us - start_us) / 1e6, kTargetTrainingS),
                figure((prepared_us - trained_us) / 1e3)});
  training.print();

  const auto cut = zombie.frames.begin() + std::ssize(zombie.frames) * 2 / 3;
  const style::Sequence unseen(cut, zombie.frames.end());
  const ik::StyleUse first{
      style::make_prior(skeleton, style::train(skeleton, {{zombie.frames.begin(), cut}}))};
  const ik::StyleUse second{style::make_prior(skeleton, style::train(skeleton, {walk.frames}))};
  Table table({"Solve", "Median, ms", "99th percentile, ms", "Reached"});
  for (const Trial& trial : std::vector<Trial>{
           {"Drag step, no style"},
           {.name = "Drag step", .styles = {first}, .target_ms = kTargetDragStepMs},
           {"Drag step, even blend of two", {first, second}},
           {.name = "Drag step, one hand out of reach", .styles = {first}, .lift = skeleton.size},
           {.name = "From rest, with no latent point", .styles = {first}, .drags = false}}) {
    table.add(time_solves(trial, zombie, unseen));
  }
  table.print();
}

}  // namespace
}  // namespace rigcast::bench

int main() {
  using namespace rigcast::bench;
  if (!std::filesystem::exists(clip_path("02_09"))) {
    fmt::print("This needs the CMU clips of the reference data.\n");
    return 0;
  }
  report_errors("Clip used for tuning", "cmu",
                {"104_41_first1200", "120_22", "02_09", "05_20", "02_02", "124_01", "12_01"});
  report_errors("Clip held out", "cmu_max", {"131_01", "131_02"});
  report_times();
}
