#include "common/humanoid/norms.h"

#include <map>

namespace rigcast::humanoid {
namespace {

const Eigen::Vector3d kAhead = Eigen::Vector3d::UnitX();
const Eigen::Vector3d kLeft = Eigen::Vector3d::UnitY();
const Eigen::Vector3d kUp = Eigen::Vector3d::UnitZ();

std::map<Part, Norm> make_norms() {
  using enum Part;
  std::map<Part, Norm> norms;
  // Bending forward, bending to the right, turning to the left.
  norms[kSpine] = {
      {{{kLeft, -45, 80, 0, 12}, {kAhead, -35, 35, 0, 7}, {kUp, -50, 50, 0, 11}}}, {0, 0, 0}, 8};
  norms[kNeck] = {{{{kLeft, -70, 70, 0, 20}, {kAhead, -40, 40, 0, 12}, {kUp, -75, 75, 0, 30}}}};
  // Rising, coming forward, twisting. It helps once the arm is above the shoulder or well ahead.
  norms[kClavicle] = {{{{kAhead, -8, 30, 0, 3, {{kUpperArm, 0, 0.22, 25}}},
                        {-kUp, -18, 22, 0, 3, {{kUpperArm, 1, 0.15, 25}}},
                        {kLeft, -5, 5, 0, 1}}},
                      {0, 0, 0},
                      5};
  // Rising, coming forward, turning inward; from halfway between out, down and ahead.
  norms[kUpperArm] = {{{{kAhead, -75, 125, -46, 22},
                        {-kUp, -85, 105, -25, 22},
                        {kLeft, -90, 90, -14, 33, {{kUpperArm, 1, 0.15}}}}},
                      {-33, 0, -33},
                      35};
  norms[kForearm] = {
      {{{kAhead, 0, 0, 0, 2}, {kLeft, 0, 0, 0, 2}, {-kUp, 0, 150, 25, 50}}}, {0, 0, 0}, 50};
  // Toward the palm, toward the thumb, turning the palm back.
  norms[kHand] = {{{{-kAhead, -70, 75, 0, 14}, {-kUp, -35, 22, 0, 6}, {kLeft, -90, 80, 10, 35}}},
                  {0, 0, 0},
                  15};
  norms[kThumb] = {{{{-kAhead, -45, 45, 0, 6}, {-kUp, -45, 45, 0, 6}, {kLeft, -45, 45, 0, 6}}}};
  norms[kIndex] = {{{{-kAhead, -25, 95, 0, 10}, {-kUp, -15, 15, 0, 2}, {kLeft, 0, 0, 0, 2}}}};
  // Forward, outward, turning the knee out.
  norms[kThigh] = {{{{-kLeft, -30, 130, 3, 40},
                     {kAhead, -25, 60, 3, 18},
                     {kUp, -40, 50, 2, 9, {{kThigh, 1, 0.2}}}}},
                   {0, 0, 0},
                   35};
  norms[kShin] = {
      {{{kAhead, 0, 0, 0, 2}, {kUp, 0, 0, 0, 2}, {kLeft, 0, 150, 8, 60}}}, {0, 0, 0}, 50};
  // Pointing the toes, rolling, turning out. It leans toward staying level. In a squat the
  // arch gives as well as the ankle.
  norms[kFoot] = {{{{kLeft, -55, 55, -11, 14, {{kThigh, 0, 0.3}, {kShin, 2, -0.1}}},
                    {kAhead, -30, 30, 0, 8, {{kThigh, 1, -0.5}}},
                    {kUp, -30, 30, 4, 7}}}};
  norms[kToe] = {{{{-kLeft, -30, 70, 0, 20}, {kAhead, 0, 0, 0, 2}, {kUp, 0, 0, 0, 2}}}};
  return norms;
}

}  // namespace

const Norm& norm_of(Part part) {
  static const std::map<Part, Norm> norms = make_norms();
  if (part == Part::kChest) part = Part::kSpine;
  if (part == Part::kHead) part = Part::kNeck;
  return norms.at(is_finger(part) && part != Part::kThumb ? Part::kIndex : part);
}

}  // namespace rigcast::humanoid
