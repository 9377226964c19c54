#include "server/api/guards.h"

#include <optional>
#include <utility>

#include "server/api/scope.h"

namespace rigcast::api {
namespace {

class GuardedSession final : public Session {
 public:
  GuardedSession(const Call& call, const Method::SessionFactory& open, Method::Wake wake)
      : scope_(call, Scope::Reach::kMemory), place_(std::in_place, call.backend().streams) {
    if (!place_->take(1)) {
      fail(ErrorCode::kResourceExhausted, "the server has its limit of {} open watches and drags",
           call.backend().streams.limit());
    }
    session_ = open(call, std::move(wake));
  }

  void receive(Message& request) override {
    scope_.check_request(request);
    session_->receive(request);
  }
  void end_input() override { session_->end_input(); }
  Output poll() override { return session_->poll(); }
  void close() override {
    place_.reset();
    session_->close();
  }
  [[nodiscard]] bool busy() const override { return session_->busy(); }

 private:
  Scope scope_;
  std::optional<Quota::Reservation> place_;
  std::unique_ptr<Session> session_;
};

struct Guard {
  Method::Handler operator()(Method::UnaryHandler handler) const {
    return Method::UnaryHandler([handler = std::move(handler)](
                                    const Call& call, const Message& request, Message& response) {
      Scope(call).check_request(request);
      handler(call, request, response);
    });
  }

  Method::Handler operator()(Method::ServerStreamingHandler handler) const {
    return Method::ServerStreamingHandler(
        [handler = std::move(handler)](const Call& call, const Message& request,
                                       const Writer<Message>& write) {
          Scope(call).check_request(request);
          handler(call, request, write);
        });
  }

  Method::Handler operator()(Method::ClientStreamingHandler handler) const {
    return Method::ClientStreamingHandler(
        [handler = std::move(handler)](const Call& call, const Reader<Message>& read,
                                       Message& response) {
          Scope scope(call);
          const auto read_checked = [&](Message& request) {
            if (!read(request)) return false;
            scope.check_request(request);
            return true;
          };
          handler(call, read_checked, response);
        });
  }

  Method::Handler operator()(Method::SessionFactory open) const {
    return Method::SessionFactory([open = std::move(open)](const Call& call, Method::Wake wake) {
      return std::make_unique<GuardedSession>(call, open, std::move(wake));
    });
  }
};

}  // namespace

Method::Handler guarded(Method::Handler handler) { return std::visit(Guard(), std::move(handler)); }

}  // namespace rigcast::api
