#pragma once

#include <string_view>

// The units that a table states for its columns.
namespace rigcast::table {

// What a column holds. A plain number is such as a part of a quaternion or of a colour.
enum class Quantity { kLength, kAngle, kTime, kPlain };

struct Heading {
  std::string_view name;
  std::string_view unit;  // Empty if it states none.
};

// Splits "x (mm)" or "roll [deg]". Whatever is in the brackets is taken for a unit, known or not.
Heading split_heading(std::string_view heading);

// Whether it is a known unit of any quantity.
bool is_unit(std::string_view text);

// What a number in `unit` must be multiplied by to give radians, seconds or a rig's lengths.
// `metres_per_unit` is the rig's, or 0 if it does not say. Refuses a unit that is unknown, is of
// another quantity, or cannot be converted.
double unit_factor(std::string_view unit, Quantity quantity, double metres_per_unit);

}  // namespace rigcast::table
