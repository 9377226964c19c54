#pragma once

#include <optional>
#include <span>
#include <string_view>

namespace rigcast::access {

// Each role may do all that those before it may.
enum class Role { kView, kEdit };

// "view" or "edit".
std::string_view role_name(Role role);
std::optional<Role> parse_role(std::string_view name);

struct Rule {
  // Without its service: the API's method names are unique.
  std::string_view method;
  Role least_role;
};

// One rule for each method of the API. A method with none is refused to everyone.
std::span<const Rule> rules();

std::optional<Role> least_role(std::string_view method);

}  // namespace rigcast::access
