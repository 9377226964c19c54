#include "server/access/role.h"

namespace rigcast::access {

std::string_view role_name(Role role) { return role == Role::kEdit ? "edit" : "view"; }

std::optional<Role> parse_role(std::string_view name) {
  for (const Role role : {Role::kView, Role::kEdit}) {
    if (name == role_name(role)) {
      return role;
    }
  }
  return std::nullopt;
}

}  // namespace rigcast::access
