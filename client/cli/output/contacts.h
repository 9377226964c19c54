#pragma once

#include <string>

#include "rigcast/v1/collision.pb.h"

namespace rigcast::cli {

// The node, or "obstacle NAME".
std::string show_other(const v1::Contact& contact);
// "hand and obstacle shelf".
std::string show_pair(const v1::Contact& contact);

void print_contacts(const google::protobuf::RepeatedPtrField<v1::Contact>& contacts);

}  // namespace rigcast::cli
