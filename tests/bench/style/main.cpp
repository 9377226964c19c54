// How well styles guess the joints that goals leave free, and what they cost.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "baselines.h"
#include "bench/race.h"
#include "bench/table.h"
#include "ik/solve.h"
#include "style/knob.h"
#include "support/paths.h"

namespace rigcast::bench {
namespace {

constexpr int kTestFrames = 30;
constexpr std::array kRidges = {1e-5, 1e-4, 1e-3, 1e-2};
constexpr std::size_t kUsualRidge = 2;
constexpr std::size_t kTimedFrames = 1700;
constexpr std::size_t kFramesPerDragStep = 2;

using PriorPointer = std::shared_ptr<const style::Prior>;

std::filesystem::path clip_path(const std::string& name) {
  return test::data_dir() / "bvh/cmu" / (name + ".bvh");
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

std::vector<std::string> compare(const std::string& name, bool tests_first_third) {
  const Capture capture(clip_path(name));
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
  return {"`" + name + "`",
          cell(from_rest),
          cell(from_nearest),
          cell(by_ridge[kUsualRidge]),
          cell(std::ranges::min(by_ridge)),
          "**" + cell(styled) + "**",
          fmt::format("{} of {}", reached, kTestFrames)};
}

void report_errors(bool tests_first_third) {
  Table table({tests_first_third ? "First third of" : "Last third of", "Plain IK from rest",
               "From the nearest pose", "Gaussian prior", "Gaussian, best ridge", "Style",
               "Style reaches"});
  for (const char* name :
       {"104_41_first1200", "120_22", "02_09", "05_20", "02_02", "124_01", "12_01"}) {
    table.add(compare(name, tests_first_third));
  }
  table.print();
}

// Follows the goals of `frames`, moved by `offset`, each step from the one before if it drags.
std::vector<std::string> time_solves(std::string name, const Capture& capture,
                                     const style::Sequence& frames,
                                     std::vector<ik::StyleUse> styles, bool drags,
                                     double lift = 0) {
  ik::Workspace workspace;
  ik::Answer answer{.pose = capture.skeleton.rest_pose};
  std::vector<double> times_ms;
  int reached = 0;
  double its = 0, err = 0;
  for (std::size_t frame = 0; frame < frames.size(); frame += drags ? kFramesPerDragStep : 10) {
    ik::Problem problem = capture.all_goals(frames[frame]);
    problem.options.styles = styles;
    if (drags && frame > 0) problem.options.search = ik::Search::kLocal;
    std::get<ik::PoseGoal>(problem.goals[1].kind).position->y() += lift;
    problem.goals[1].priority = lift > 0 ? 1 : 0;
    const Pose seed = drags ? answer.pose : capture.skeleton.rest_pose;
    const double start_us = thread_cpu_us();
    ik::solve(capture.skeleton, problem, seed, workspace, answer);
    if (drags) {
      for (std::size_t i = 0; i < styles.size(); ++i) styles[i].latent = answer.latents[i];
      if (frame == 0) continue;
    }
    times_ms.push_back((thread_cpu_us() - start_us) / 1000);
    reached += answer.outcome == ik::Outcome::kReached ? 1 : 0;
    its += answer.iterations;
    err += capture.error(frames[frame], answer.pose);
  }
  if (KNOB("v", 0)) fmt::print("its {} err {}\n", its / times_ms.size(), err / times_ms.size());
  return {std::move(name), figure(quantile(times_ms, 0.5)), figure(quantile(times_ms, 0.99)),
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
  fmt::print(
      "Training on {} frames takes {} s (target: under 20), and preparing the style for a rig {} "
      "ms.\n\n",
      both.trained_poses, figure((trained_us - start_us) / 1e6),
      figure((thread_cpu_us() - trained_us) / 1e3));

  const auto cut = zombie.frames.begin() + std::ssize(zombie.frames) * 2 / 3;
  const style::Sequence unseen(cut, zombie.frames.end());
  const ik::StyleUse first{
      style::make_prior(skeleton, style::train(skeleton, {{zombie.frames.begin(), cut}}))};
  const ik::StyleUse second{style::make_prior(skeleton, style::train(skeleton, {walk.frames}))};
  Table table({"Solve", "Median, ms", "99th percentile, ms", "Reached"});
  table.add(time_solves("Drag step, no style", zombie, unseen, {}, true));
  table.add(time_solves("Drag step (target: under 4)", zombie, unseen, {first}, true));
  table.add(time_solves("Drag step, even blend of two", zombie, unseen, {first, second}, true));
  table.add(time_solves("Drag step, one hand out of reach", zombie, unseen, {first}, true,
                        skeleton.size));
  table.add(time_solves("From rest, with no latent point", zombie, unseen, {first}, false));
  table.print();
}

void tune() {
  const double base[] = {0.157, 0.228, 0.323, 0.856, 0.158, 0.584, 0.115,
                         0.369, 0.318, 0.273, 0.356, 0.180, 0.326, 0.094};
  int at = 0, reached = 0;
  double sum = 0, its = 0, us = 0;
  for (bool rev : {false, true})
    for (const char* name :
         {"104_41_first1200", "120_22", "02_09", "05_20", "02_02", "124_01", "12_01"}) {
      if (rev && KNOB("tune", 0) < 2) break;
      const Capture capture(clip_path(name));
      const Split split = split_thirds(capture.frames, rev);
      const auto prior =
          style::make_prior(capture.skeleton, style::train(capture.skeleton, {split.training}));
      double e = 0;
      for (const Pose& truth : split.tests) {
        ik::Problem problem =
            KNOB("fixed", 0) ? capture.limb_goals(truth) : capture.all_goals(truth);
        problem.options.styles = {{prior}};
        us -= thread_cpu_us();
        const ik::Answer answer =
            ik::solve(capture.skeleton, problem,
                      KNOB("fixed", 0) ? capture.with_hips_of(truth, capture.skeleton.rest_pose)
                                       : capture.skeleton.rest_pose);
        us += thread_cpu_us();
        e += capture.error(truth, answer.pose) / 30;
        its += answer.iterations;
        reached += answer.outcome == ik::Outcome::kReached;
      }
      fmt::print("{:.3f} ", e);
      sum += std::log(e / base[at++]);
    }
  fmt::print("| {:.3f} miss {} its {:.1f} ms {:.2f}\n", std::exp(sum / at), at * 30 - reached,
             its / at / 30, us / at / 30e3);
}

}  // namespace
}  // namespace rigcast::bench

int main() {
  using namespace rigcast::bench;
  if (!std::filesystem::exists(clip_path("02_09"))) {
    fmt::print("This needs the CMU clips of the reference data.\n");
    return 0;
  }
  if (KNOB("tune", 0)) return tune(), 0;
  if (KNOB("v", 0)) return report_times(), 0;
  report_errors(false);
  report_errors(true);
  report_times();
}
