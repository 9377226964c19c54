#include "client/cli/command.h"

#include <algorithm>
#include <numbers>

#include "client/cli/flags/input.h"
#include "common/base/error.h"

namespace rigcast::cli {

Parameters operator+(Parameters first, const Parameters& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Parameters rig_parameter() { return {{"RIG", "The rig's name"}}; }

Parameters change_parameters() {
  return {{"--expected-revision N", "Fail unless the rig is at this revision"},
          {"--request-id ID", "Any unique text; repeating the command with it applies once"}};
}

bool Invocation::has(std::string_view name) const {
  return std::ranges::find(arguments_, name, &Argument::name) != arguments_.end();
}

std::string Invocation::text(std::string_view name) const {
  const auto found = std::ranges::find(arguments_, name, &Argument::name);
  return found != arguments_.end() ? found->value : "";
}

std::vector<std::string> Invocation::texts(std::string_view name) const {
  std::vector<std::string> values;
  for (const Argument& argument : arguments_) {
    if (argument.name == name) values.push_back(argument.value);
  }
  return values;
}

double Invocation::number(std::string_view name) const { return parse_number(text(name), name); }

std::uint64_t Invocation::count(std::string_view name) const {
  return parse_count(text(name), name);
}

void Invocation::exclude(std::string_view name,
                         std::initializer_list<std::string_view> others) const {
  for (const std::string_view other : others) {
    if (has(name) && has(other)) refuse("{} cannot be given with {}", name, other);
  }
}

void Invocation::need(std::string_view name, std::string_view other) const {
  if (has(name) && !has(other)) refuse("{} needs {}", name, other);
}

double Invocation::angle_unit_rad() const { return settings_.degrees ? std::numbers::pi / 180 : 1; }

const client::Client& Invocation::client() {
  if (!client_) client_.emplace(settings_.connection);
  return *client_;
}

}  // namespace rigcast::cli
