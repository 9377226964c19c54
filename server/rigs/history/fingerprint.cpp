#include "server/rigs/history/fingerprint.h"

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>

#include <algorithm>
#include <string>

#include "common/wire/assets.h"

namespace rigcast::state {
namespace {

std::uint64_t digest_of(std::string_view bytes) {
  return std::stoull(wire::content_hash(bytes).substr(0, 16), nullptr, 16);
}

// Maps are otherwise written in any order.
std::string canonical_bytes(const google::protobuf::Message& message) {
  std::string bytes;
  google::protobuf::io::StringOutputStream stream(&bytes);
  google::protobuf::io::CodedOutputStream coded(&stream);
  coded.SetSerializationDeterministic(true);
  message.SerializeToCodedStream(&coded);
  coded.Trim();
  return bytes;
}

}  // namespace

internal::Fingerprint fingerprint_of(
    const google::protobuf::Message& fields,
    const google::protobuf::RepeatedPtrField<v1::SourceFile>& files) {
  internal::Fingerprint fingerprint;
  fingerprint.set_request(digest_of(fields.GetTypeName() + '\n' + canonical_bytes(fields)));
  for (const v1::SourceFile& file : files) {
    if (file.has_missing()) continue;
    (*fingerprint.mutable_files())[digest_of(file.name())] =
        digest_of(file.has_hash() ? file.hash() : wire::content_hash(file.content()));
  }
  return fingerprint;
}

bool same_request(const internal::Fingerprint& a, const internal::Fingerprint& b) {
  return a.request() == b.request() &&
         std::all_of(a.files().begin(), a.files().end(), [&](const auto& file) {
           const auto other = b.files().find(file.first);
           return other == b.files().end() || other->second == file.second;
         });
}

}  // namespace rigcast::state
