#pragma once

#include <google/protobuf/message.h>

#include "rigcast/internal/journal.pb.h"
#include "rigcast/v1/asset_service.pb.h"

// Telling a retry from another request that was given the same id.
namespace rigcast::state {

internal::Fingerprint fingerprint_of(
    const google::protobuf::Message& fields,
    const google::protobuf::RepeatedPtrField<v1::SourceFile>& files);

// A retry of a call that takes files may begin with fewer of them, and send by hash what the first
// try sent as content.
template <class Request>
internal::Fingerprint fingerprint_of(const Request& request) {
  if constexpr (requires { request.files(); }) {
    Request fields = request;
    fields.clear_files();
    return fingerprint_of(fields, request.files());
  } else {
    return fingerprint_of(request, {});
  }
}

// Files count only if both have them.
bool same_request(const internal::Fingerprint& a, const internal::Fingerprint& b);

}  // namespace rigcast::state
