#include "server/cluster/routing/requests.h"

#include <random>

namespace rigcast::cluster {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::FieldDescriptor;

const FieldDescriptor* rig_field(const Descriptor& type) { return type.FindFieldByName("rig"); }

// A request with no `rig` of its own may name one in a message that it holds, such as a problem.
const FieldDescriptor* field_holding_rig(const Descriptor& type) {
  for (int i = 0; i < type.field_count(); ++i) {
    const FieldDescriptor* field = type.field(i);
    if (!field->is_repeated() && field->message_type() != nullptr &&
        rig_field(*field->message_type()) != nullptr)
      return field;
  }
  return nullptr;
}

}  // namespace

bool runs_at_owner(const api::Method& method) {
  const access::Rule rule = method.rule();
  if (rule.method == "GetMarker") return true;  // Copies of a rig only list its markers.
  const Descriptor& request = *method.descriptor().input_type();
  return rule.least_role == access::Role::kEdit &&
         method.descriptor().service()->name() != "ShareService" &&
         (rig_field(request) != nullptr || field_holding_rig(request) != nullptr);
}

std::string rig_named_by(const api::Message& request) {
  const api::Message* holder = &request;
  if (rig_field(*request.GetDescriptor()) == nullptr) {
    const FieldDescriptor* field = field_holding_rig(*request.GetDescriptor());
    if (field == nullptr) return "";
    holder = &request.GetReflection()->GetMessage(request, field);
  }
  return holder->GetReflection()->GetString(*holder, rig_field(*holder->GetDescriptor()));
}

std::unique_ptr<api::Message> with_request_id(const api::Message& request) {
  const auto* field = request.GetDescriptor()->FindFieldByName("request_id");
  if (field == nullptr || !request.GetReflection()->GetString(request, field).empty())
    return nullptr;
  thread_local std::random_device random;
  std::unique_ptr<api::Message> copy(request.New());
  copy->CopyFrom(request);
  copy->GetReflection()->SetString(
      copy.get(), field,
      fmt::format("{:08x}{:08x}{:08x}{:08x}", random(), random(), random(), random()));
  return copy;
}

}  // namespace rigcast::cluster
