#pragma once

#include <optional>
#include <string_view>

namespace rigcast::access {

// Each role may do all that those before it may.
enum class Role { kView, kEdit };

// "view" or "edit".
std::string_view role_name(Role role);
std::optional<Role> parse_role(std::string_view name);

}  // namespace rigcast::access
