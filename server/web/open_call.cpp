#include "server/web/open_call.h"

#include <utf8cpp/utf8.h>

#include <condition_variable>
#include <mutex>
#include <variant>

#include "server/web/workers.h"

namespace rigcast::web {
namespace {

using api::Message;
using api::Method;

void parse_request(const std::string& bytes, Message& request) {
  if (!request.ParseFromString(bytes)) refuse("the request is not a {}", request.GetTypeName());
}

// A session's requests are parsed on the port's one thread, where a large one holds up everybody.
void check_session_request_size(const Method& method, std::size_t bytes) {
  constexpr std::size_t kMaxStepBytes = 4 << 20;
  const auto& name = method.descriptor().name();
  const std::size_t limit = name == "WatchRig" ? kSmallRequestBytes : kMaxStepBytes;
  if (bytes > limit) {
    fail(ErrorCode::kResourceExhausted, "a request to {} may have at most {} KiB on the web port",
         name, limit >> 10);
  }
}

// The token without its scheme, which can be spelt in many ways. Empty if there is none.
std::string worker_owner(const CallSetup& setup) {
  const std::string& authorization = setup.peer.authorization;
  if (!setup.backend.gate.uses_tokens()) return {};
  return authorization.substr(authorization.find(' ') + 1);
}

// A stream that goes both ways.
class SessionCall final : public OpenCall {
 public:
  explicit SessionCall(CallSetup given)
      : OpenCall(std::move(given)),
        call_(setup.backend, *this, setup.method.rule()),
        request_(setup.method.new_request()) {}

  void start() {
    attempt([this] {
      call_.admit();
      session_ = std::get<Method::SessionFactory>(setup.method.handler())(call_, setup.wake);
    });
  }

  [[nodiscard]] bool is_busy() const override { return session_ && session_->busy(); }
  [[nodiscard]] bool is_backlogged() const override { return false; }
  [[nodiscard]] bool is_session() const override { return true; }

 private:
  template <class Work>
  void attempt(Work work) {
    api::Status status = call_.attempt(work);
    if (!status.ok()) end(std::move(status));
  }

  void on_request(std::string request) override {
    attempt([&] {
      check_session_request_size(setup.method, request.size());
      parse_request(request, *request_);
      session_->receive(*request_);
    });
  }

  void on_end_of_input() override {
    attempt([this] { session_->end_input(); });
  }

  void poll(v1::ServerFrame& frame) override {
    attempt([&] {
      const api::Session::Output output = session_->poll();
      if (output.response) {
        output.response->SerializeToString(frame.mutable_message());
      } else if (output.finished) {
        end({});
      }
    });
  }

  void on_end(const api::Status& status) override {
    call_.end(status);
    if (session_) session_->close();
  }

  api::Call call_;
  std::unique_ptr<Message> request_;
  std::unique_ptr<api::Session> session_;  // Null unless the caller was admitted.
};

// Any other kind of call. Its handler runs on a worker, and one message at a time passes each way.
class BlockingCall final : public OpenCall {
 public:
  using OpenCall::OpenCall;

  // On the worker's thread.
  void run() {
    std::optional<std::string> response;
    api::Status status;
    {
      api::Call call(setup.backend, *this, setup.method.rule());
      status = call.serve([&] { response = run_handler(call); });
    }
    finish(std::move(status), std::move(response));
  }

  // On either thread.
  void finish(api::Status status, std::optional<std::string> response = {}) {
    {
      const std::lock_guard lock(mutex_);
      result_ = std::move(status);
      last_response_ = std::move(response);
    }
    setup.wake();
  }

  [[nodiscard]] bool is_busy() const override {
    const std::lock_guard lock(mutex_);
    return !result_;
  }
  [[nodiscard]] bool is_backlogged() const override {
    if (!setup.method.descriptor().client_streaming()) return false;
    const std::lock_guard lock(mutex_);
    return inbox_ && !result_ && !is_over_;
  }
  [[nodiscard]] bool is_session() const override { return false; }

 private:
  // Returns the response of a method that has just one.
  std::optional<std::string> run_handler(const api::Call& call) {
    const Method::Handler& handler = setup.method.handler();
    const std::unique_ptr<Message> response = setup.method.new_response();
    if (const auto* reading = std::get_if<Method::ClientStreamingHandler>(&handler)) {
      (*reading)(call, std::bind_front(&BlockingCall::read, this), *response);
      return response->SerializeAsString();
    }
    const std::unique_ptr<Message> request = setup.method.new_request();
    if (!read(*request)) fail(ErrorCode::kCancelled, "the call was cancelled");
    if (const auto* writing = std::get_if<Method::ServerStreamingHandler>(&handler)) {
      (*writing)(call, *request, std::bind_front(&BlockingCall::write, this));
      return std::nullopt;
    }
    std::get<Method::UnaryHandler>(handler)(call, *request, *response);
    return response->SerializeAsString();
  }

  bool read(Message& request) {
    std::unique_lock lock(mutex_);
    const auto has_news = [this] { return inbox_ || has_no_more_input_ || is_over_; };
    if (!changed_.wait_for(lock, setup.peer_timeout, has_news)) {
      fail(ErrorCode::kCancelled, "the call's next request took too long to arrive");
    }
    if (!inbox_ || is_over_) return false;
    const std::string bytes = *std::exchange(inbox_, std::nullopt);
    lock.unlock();
    if (setup.method.descriptor().client_streaming()) setup.wake();
    parse_request(bytes, request);
    return true;
  }

  bool write(const Message& response) {
    std::string bytes = response.SerializeAsString();
    std::unique_lock lock(mutex_);
    if (!changed_.wait_for(lock, setup.peer_timeout, [this] { return !outbox_ || is_over_; })) {
      cancel();  // Under the lock, so that a stream which falls short cannot be sent as whole.
      return false;
    }
    if (is_over_) return false;
    outbox_ = std::move(bytes);
    lock.unlock();
    setup.wake();
    return true;
  }

  void on_request(std::string request) override {
    const std::lock_guard lock(mutex_);
    if (has_no_more_input_) return;
    inbox_ = std::move(request);
    has_no_more_input_ = !setup.method.descriptor().client_streaming();
    changed_.notify_one();
  }

  void on_end_of_input() override {
    const std::lock_guard lock(mutex_);
    has_no_more_input_ = true;
    changed_.notify_one();
  }

  void poll(v1::ServerFrame& frame) override {
    std::unique_lock lock(mutex_);
    if (outbox_) {
      frame.set_message(*std::exchange(outbox_, std::nullopt));
      changed_.notify_one();
    } else if (result_) {
      if (last_response_) frame.set_message(std::move(*last_response_));
      api::Status status = *result_;
      lock.unlock();
      end(std::move(status));
    }
  }

  void on_end(const api::Status& /*status*/) override {
    const std::lock_guard lock(mutex_);
    is_over_ = true;
    changed_.notify_one();
  }

  mutable std::mutex mutex_;  // Guards the six below.
  std::optional<std::string> inbox_;
  bool has_no_more_input_ = false;
  std::optional<std::string> outbox_;
  std::optional<std::string> last_response_;
  std::optional<api::Status> result_;  // Set once the handler has returned.
  bool is_over_ = false;
  std::condition_variable changed_;
};

}  // namespace

std::string_view OpenCall::metadata(const char* key) const {
  const std::string_view name = key;
  if (name == api::kAuthorizationKey) return setup.peer.authorization;
  if (name == api::kUserKey) return setup.peer.user;
  return {};
}

void OpenCall::cancel() {
  cancelled_ = true;
  setup.wake();
}

void OpenCall::receive(std::string request) {
  heed_cancellation();
  if (!status_ && !input_has_ended_) on_request(std::move(request));
}

void OpenCall::end_input() {
  if (!status_ && !std::exchange(input_has_ended_, true)) on_end_of_input();
}

void OpenCall::end(api::Status status) {
  if (status_) return;
  status_ = std::move(status);
  cancelled_ = true;
  on_end(*status_);
}

void OpenCall::heed_cancellation() {
  if (cancelled_) cancel_now();
}

bool OpenCall::next(v1::ServerFrame& frame) {
  if (is_answered_) return false;
  heed_cancellation();
  if (!status_) poll(frame);
  if (status_) write_status(*status_, *frame.mutable_status());
  is_answered_ = status_.has_value();
  return is_answered_ || frame.has_message();
}

std::shared_ptr<OpenCall> open_call(CallSetup setup, Workers& workers, bool may_wait) {
  if (std::holds_alternative<Method::SessionFactory>(setup.method.handler())) {
    auto call = std::make_shared<SessionCall>(std::move(setup));
    call->start();
    return call;
  }
  const std::string owner = worker_owner(setup);
  auto call = std::make_shared<BlockingCall>(std::move(setup));
  if (!workers.try_run(owner, may_wait, [call] { call->run(); })) {
    call->finish({api::StatusCode::kResourceExhausted,
                  "the server or this token has too many calls under way; try again shortly"});
  }
  return call;
}

void write_status(const api::Status& status, v1::WebStatus& out) {
  out.set_code(static_cast<int>(status.code));
  // A message may quote a file, and a client would refuse the whole frame for one bad byte.
  out.set_message(utf8::replace_invalid(status.message));
  out.set_server_fault(status.is_fault);
}

}  // namespace rigcast::web
