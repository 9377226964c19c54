#include "server/cluster/peers/peer_call.h"

#include <grpcpp/impl/codegen/proto_utils.h>

#include <utility>

#include "common/base/error.h"

namespace rigcast::cluster {
namespace {

constexpr std::chrono::milliseconds kCheckInterval{50};
constexpr std::size_t kMaxUnsentBytes = std::size_t{16} << 20;
constexpr std::size_t kBytesPerUnsent = 256;  // So that empty requests count too.

}  // namespace

PeerCall::PeerCall(const std::shared_ptr<grpc::Channel>& channel, const std::string& path,
                   const Metadata& metadata, Hooks hooks)
    : hooks_(std::move(hooks)),
      stream_(grpc::GenericStub(channel).PrepareCall(&context_, path, &queue_)) {
  for (const auto& [key, value] : metadata) context_.AddMetadata(key, value);
  // The metadata then goes with the first request, and starting is no operation to wait for.
  context_.set_initial_metadata_corked(true);
  stream_->StartCall(nullptr);
}

PeerCall::~PeerCall() {
  context_.TryCancel();
  queue_.Shutdown();
  void* tag = nullptr;
  bool ok = false;
  while (queue_.Next(&tag, &ok)) continue;
}

void PeerCall::write(const Message& request) { enqueue(request, false); }

void PeerCall::write_last(const Message& request) { enqueue(request, true); }

void PeerCall::enqueue(const Message& request, bool is_last) {
  grpc::ByteBuffer bytes;
  bool owns_bytes = false;
  grpc::SerializationTraits<Message>::Serialize(request, &bytes, &owns_bytes);
  const std::lock_guard lock(mutex_);
  if (has_all_writes_ || !may_write_) return;
  if (unsent_bytes_ > kMaxUnsentBytes) {
    fail(ErrorCode::kResourceExhausted, "the stream sends faster than the rig's owner reads");
  }
  unsent_bytes_ += bytes.Length() + kBytesPerUnsent;
  unsent_.emplace_back().Swap(&bytes);
  has_all_writes_ = is_last;
  write_next();
}

void PeerCall::end_writes() {
  const std::lock_guard lock(mutex_);
  has_all_writes_ = true;
  write_next();
}

void PeerCall::write_next() {
  if (is_writing_ || !may_write_ || (unsent_.empty() && !has_all_writes_)) return;
  is_writing_ = true;
  may_write_ = !has_all_writes_ || unsent_.size() > 1;
  if (unsent_.empty()) return stream_->WritesDone(&outgoing_);
  outgoing_.Swap(&unsent_.front());
  unsent_.pop_front();
  unsent_bytes_ -= outgoing_.Length() + kBytesPerUnsent;
  may_write_ ? stream_->Write(outgoing_, &outgoing_)
             : stream_->WriteLast(outgoing_, {}, &outgoing_);
}

void PeerCall::expect() {
  const std::lock_guard lock(mutex_);
  if (!std::exchange(is_reading_, true)) stream_->Read(&incoming_, &incoming_);
}

bool PeerCall::await(Message& response) {
  while (true) {
    void* tag = nullptr;
    bool ok = false;
    queue_.AsyncNext(&tag, &ok, std::chrono::system_clock::now() + kCheckInterval);
    if (tag == &status_) {
      if (!status_.ok()) hooks_.fail(status_);
      return false;
    }
    hooks_.check();
    const std::lock_guard lock(mutex_);
    if (tag == &outgoing_) {
      is_writing_ = false;
      may_write_ = may_write_ && ok;
      write_next();
    } else if (tag == &incoming_ && !ok) {
      may_write_ = false;
      stream_->Finish(&status_, &status_);
    } else if (tag == &incoming_) {
      if (!grpc::SerializationTraits<Message>::Deserialize(&incoming_, &response).ok())
        fail(ErrorCode::kInternal, "another server sent no {}", response.GetTypeName());
      is_reading_ = false;
      return true;
    }
  }
}

bool PeerCall::read(Message& response) {
  expect();
  return await(response);
}

void PeerCall::read_only(Message& response) {
  if (!read(response) || read(response))
    fail(ErrorCode::kInternal, "another server did not send one {}", response.GetTypeName());
}

}  // namespace rigcast::cluster
