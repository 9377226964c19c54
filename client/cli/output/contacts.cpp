#include "client/cli/output/contacts.h"

#include <fmt/format.h>

#include "client/cli/output/output.h"

namespace rigcast::cli {

std::string show_other(const v1::Contact& contact) {
  return contact.has_obstacle() ? "obstacle " + contact.obstacle() : contact.other_node();
}

std::string show_pair(const v1::Contact& contact) {
  return contact.node().empty() ? ""
                                : fmt::format("{} and {}", contact.node(), show_other(contact));
}

void print_contacts(const google::protobuf::RepeatedPtrField<v1::Contact>& contacts) {
  if (contacts.empty()) return;
  Table table({"NODE", "OTHER", "DEPTH", "CLEARANCE", "POINT"});
  for (const v1::Contact& contact : contacts) {
    table.add({contact.node(), show_other(contact), fmt::format("{:.3g}", contact.depth()),
               fmt::format("{:.3g}", contact.clearance()), show(contact.point())});
  }
  table.print();
}

}  // namespace rigcast::cli
