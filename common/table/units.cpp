#include "common/table/units.h"

#include <fmt/ranges.h>

#include <array>
#include <numbers>
#include <vector>

#include "common/base/error.h"
#include "common/base/text.h"

namespace rigcast::table {
namespace {

struct KnownUnit {
  std::string_view spellings;  // With spaces between them. Messages give the first.
  Quantity quantity;
  double size;  // In metres, radians or seconds.
};

constexpr auto kKnownUnits = std::to_array<KnownUnit>({
    {"m metre metres meter meters", Quantity::kLength, 1},
    {"cm centimetre centimetres centimeter centimeters", Quantity::kLength, 1e-2},
    {"mm millimetre millimetres millimeter millimeters", Quantity::kLength, 1e-3},
    {"um \u00B5m \u03BCm", Quantity::kLength, 1e-6},
    {"in inch inches", Quantity::kLength, 0.0254},
    {"ft feet", Quantity::kLength, 0.3048},
    {"rad radian radians", Quantity::kAngle, 1},
    {"mrad", Quantity::kAngle, 1e-3},
    {"deg degree degrees \u00B0", Quantity::kAngle, std::numbers::pi / 180},
    {"s sec secs second seconds", Quantity::kTime, 1},
    {"ms msec millisecond milliseconds", Quantity::kTime, 1e-3},
    {"us \u00B5s \u03BCs", Quantity::kTime, 1e-6},
    {"ns", Quantity::kTime, 1e-9},
    {"- 1", Quantity::kPlain, 1},
});

const KnownUnit* find_known_unit(std::string_view text) {
  for (const KnownUnit& unit : kKnownUnits) {
    for (std::string_view rest = unit.spellings; !rest.empty();) {
      if (equal_ignoring_case(take_word(rest), text)) return &unit;
    }
  }
  return nullptr;
}

std::string advice_on_units(Quantity quantity) {
  if (quantity == Quantity::kPlain) return "the column takes none";
  std::vector<std::string_view> names;
  for (const KnownUnit& unit : kKnownUnits) {
    std::string_view spellings = unit.spellings;
    if (unit.quantity == quantity) names.push_back(take_word(spellings));
  }
  return fmt::format("use one of {}", fmt::join(names, ", "));
}

}  // namespace

Heading split_heading(std::string_view heading) {
  if (!heading.ends_with(')') && !heading.ends_with(']')) return {heading, {}};
  const std::size_t open = heading.rfind(heading.ends_with(')') ? '(' : '[');
  if (open == std::string_view::npos) return {heading, {}};
  return {trim(heading.substr(0, open)), trim(heading.substr(open + 1, heading.size() - open - 2))};
}

bool is_unit(std::string_view text) { return find_known_unit(text) != nullptr; }

double unit_factor(std::string_view unit, Quantity quantity, double metres_per_unit) {
  constexpr std::array kNames{"a length", "an angle", "a time", "a plain number"};
  const KnownUnit* const known = find_known_unit(unit);
  if (known == nullptr) refuse("the unit '{}' is unknown; {}", unit, advice_on_units(quantity));
  if (known->quantity != quantity) {
    refuse("it is not {}, so its unit cannot be '{}'; {}",
           kNames.at(static_cast<std::size_t>(known->quantity)), unit, advice_on_units(quantity));
  }
  if (quantity != Quantity::kLength) return known->size;
  if (metres_per_unit == 0) {
    refuse(
        "the rig does not say what its unit of length is, so '{}' cannot be converted; give the "
        "numbers in the rig's own unit, without naming it",
        unit);
  }
  return known->size / metres_per_unit;
}

}  // namespace rigcast::table
