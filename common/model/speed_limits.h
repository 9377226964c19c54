#pragma once

#include "common/model/joint.h"

// Speed limits as users give them: `max_speed` is that of the joint's main motion, which for a
// prismatic joint is a slide, and `max_slide_speed` is for joints that both turn and slide. 0 means
// no limit. The setters refuse a bad number, and a motion that the joint does not have.
namespace rigcast {

double max_speed(const Joint& joint);
double max_slide_speed(const Joint& joint);

void set_max_speed(Joint& joint, double speed);
void set_max_slide_speed(Joint& joint, double speed);

}  // namespace rigcast
