#include "common/formats/fbx/syntax/record.h"

#include <algorithm>

#include "common/base/error.h"
#include "common/formats/reading/text.h"

namespace rigcast::formats::fbx {
namespace {

template <class Type>
const Type* value_as(const Record& record, std::size_t index) {
  return index < record.values.size() ? std::get_if<Type>(&record.values[index]) : nullptr;
}

}  // namespace

const Record& Record::operator[](std::string_view child) const {
  static const Record kAbsent;
  const auto found = std::ranges::find(children, child, &Record::name);
  return found != children.end() ? *found : kAbsent;
}

double Record::number(std::size_t index) const {
  if (const auto* real = value_as<double>(*this, index)) return *real;
  if (const auto* whole = value_as<std::int64_t>(*this, index)) return static_cast<double>(*whole);
  refuse("{} lacks a number", excerpt(name == "P" ? text() : name));
}

std::int64_t Record::integer(std::size_t index) const {
  if (const auto* whole = value_as<std::int64_t>(*this, index)) return *whole;
  refuse("{} lacks a whole number", excerpt(name));
}

std::string_view Record::text(std::size_t index) const {
  const auto* found = value_as<std::string_view>(*this, index);
  return found != nullptr ? *found : std::string_view();
}

}  // namespace rigcast::formats::fbx
