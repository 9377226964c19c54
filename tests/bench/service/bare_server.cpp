#include "tests/bench/service/bare_server.h"

#include <grpcpp/generic/async_generic_service.h>
#include <grpcpp/grpcpp.h>
#include <grpcpp/impl/codegen/proto_utils.h>

#include <cstdint>
#include <iostream>
#include <list>
#include <utility>

#include "rigcast/v1/pose_service.pb.h"
#include "rigcast/v1/watch_service.pb.h"
#include "tests/bench/traffic/events.h"
#include "tests/support/paths.h"

namespace rigcast::bench {
namespace {

grpc::ByteBuffer to_buffer(const std::string& bytes) {
  const grpc::Slice slice(bytes);
  return {&slice, 1};
}

template <class Message>
Message from_buffer(grpc::ByteBuffer& buffer) {
  Message message;
  (void)grpc::SerializationTraits<Message>::Deserialize(&buffer, &message);
  return message;
}

class BareServer {
 public:
  BareServer(const std::string& address, const std::filesystem::path& samples)
      : reply_(to_buffer(test::read_file(samples / "reply"))) {
    state_.ParseFromString(test::read_file(samples / "state"));
    step_.ParseFromString(test::read_file(samples / "step"));
    grpc::ServerBuilder builder;
    builder.AddListeningPort(address, grpc::InsecureServerCredentials());
    builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PING_STRIKES, 0);
    builder.RegisterAsyncGenericService(&service_);
    queue_ = builder.AddCompletionQueue();
    server_ = builder.BuildAndStart();
  }

  void run() {
    std::cout << "listening\n" << std::flush;
    accept();
    run_events(*queue_);
  }

 private:
  struct Call {
    grpc::GenericServerContext context;
    grpc::GenericServerAsyncReaderWriter stream{&context};
    grpc::ByteBuffer in;
    grpc::ByteBuffer out;
    Event on_accept;
    Event on_read;
    Event on_write;
    bool watches = false;
    bool writing = false;
    bool ended = false;
    std::int64_t credits = 0;
  };

  void accept() {
    Call& call = calls_.emplace_back();
    call.on_accept = [this, &call](bool) {
      // Those that ended are freed here, where none of their handlers is running.
      calls_.remove_if([](const Call& old) { return old.ended && !old.writing; });
      accept();
      call.stream.Read(&call.in, &call.on_read);
    };
    call.on_read = [this, &call](bool ok) { ok ? receive(call) : void(call.ended = true); };
    call.on_write = [&call](bool) {
      call.writing = false;
      flush(call);
    };
    service_.RequestCall(&call.context, &call.stream, queue_.get(), queue_.get(), &call.on_accept);
  }

  void receive(Call& call) {
    if (call.context.method().ends_with("/WatchRig")) {
      const auto request = from_buffer<v1::WatchRigRequest>(call.in);
      call.credits += request.credits();
      if (!std::exchange(call.watches, true)) {
        if (call.credits == 0) call.credits = INT64_MAX;
        call.out = to_buffer(state_.SerializeAsString());
      }
    } else if (call.context.method().ends_with("/Drag")) {
      step_.set_step(from_buffer<v1::DragRequest>(call.in).step());
      step_.set_sequence(publish());
      call.out = to_buffer(step_.SerializeAsString());
      call.credits = 1;
    } else {
      call.writing = call.ended = true;
      call.stream.WriteAndFinish(reply_, {}, grpc::Status::OK, &call.on_write);
      return;
    }
    flush(call);
    call.stream.Read(&call.in, &call.on_read);
  }

  std::uint64_t publish() {
    state_.set_sequence(state_.sequence() + 1);
    const grpc::ByteBuffer bytes = to_buffer(state_.SerializeAsString());
    for (Call& call : calls_) {
      if (!call.watches) continue;
      call.out = bytes;
      flush(call);
    }
    return state_.sequence();
  }

  static void flush(Call& call) {
    if (call.writing || call.ended || call.credits == 0 || !call.out.Valid()) return;
    call.writing = true;
    --call.credits;
    call.stream.Write(call.out, &call.on_write);
    call.out.Clear();
  }

  grpc::ByteBuffer reply_;
  v1::WatchRigResponse state_;
  v1::DragResponse step_;
  grpc::AsyncGenericService service_;
  std::unique_ptr<grpc::ServerCompletionQueue> queue_;
  std::unique_ptr<grpc::Server> server_;
  std::list<Call> calls_;
};

}  // namespace

void run_bare_server(const std::string& address, const std::filesystem::path& samples) {
  BareServer(address, samples).run();
}

}  // namespace rigcast::bench
