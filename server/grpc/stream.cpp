#include "server/grpc/stream.h"

#include <utility>
#include <variant>

namespace rigcast::rpc {

Stream::Stream(StreamLoop& loop, const api::Backend& backend, const api::Method& method,
               RequestCall request_call)
    : loop_(loop),
      method_(method),
      request_call_(std::move(request_call)),
      call_(backend, call_context_, method.rule()),
      request_(method.new_request()) {}

template <class Work>
void Stream::handle(Work work) {
  if (!status_) {
    api::Status status = call_.attempt([&] {
      work();
      if (!status_ && !writing_) poll_session();
    });
    if (!status.ok()) close(std::move(status));
  }
  if (status_ && !writing_ && !std::exchange(finish_sent_, true)) {
    ++operations_;
    stream_.Finish(to_grpc(*status_), &finished_);
  }
}

void Stream::listen(StreamLoop::Id id) {
  accepted_ = {id, [this](bool ok) { on_accepted(ok); }};
  read_ = {id, [this](bool ok) { on_read(ok); }};
  written_ = {id, [this](bool ok) { on_written(ok); }};
  finished_ = {id, [this](bool) { --operations_; }};
  done_ = {id, [this](bool) { on_done(); }};
  ++operations_;
  context_.AsyncNotifyWhenDone(&done_);
  request_call_(context_, stream_, &accepted_);
}

void Stream::on_woken() {
  handle([] {});
}

void Stream::on_server_stopping() {
  if (!session_) return;
  handle([this] { close(api::stopping_status()); });
}

bool Stream::over() const { return operations_ == 0 && !(session_ && session_->busy()); }

void Stream::on_accepted(bool ok) {
  // For a call that never began, `done_` never comes. Otherwise it takes over this count.
  if (!ok) {
    --operations_;
    return;
  }
  loop_.add(std::make_unique<Stream>(loop_, call_.backend(), method_, request_call_));
  handle([this] {
    call_.admit();
    if (!loop_.serving()) return close(api::stopping_status());
    const auto wake = [loop = &loop_, id = accepted_.stream] { loop->wake(id); };
    const auto& open = std::get<api::Method::SessionFactory>(method_.handler());
    session_ = open(call_, wake);
    start_read();
  });
}

void Stream::on_read(bool ok) {
  --operations_;
  handle([&] {
    if (!ok) return session_->end_input();
    session_->receive(*request_);
    start_read();
  });
}

void Stream::on_written(bool ok) {
  --operations_;
  writing_ = false;
  handle([&] {
    if (!ok) close({api::StatusCode::kCancelled});
  });
}

void Stream::on_done() {
  --operations_;
  finish_sent_ = true;
  close({api::StatusCode::kCancelled});
}

void Stream::start_read() {
  ++operations_;
  stream_.Read(request_.get(), &read_);
}

void Stream::poll_session() {
  const api::Session::Output output = session_->poll();
  if (output.response) {
    writing_ = true;
    ++operations_;
    stream_.Write(*output.response, &written_);  // It is serialised before this returns.
  } else if (output.finished) {
    close({});
  }
}

void Stream::close(api::Status status) {
  if (status_) return;
  status_ = std::move(status);
  call_.end(*status_);
  if (session_) session_->close();
}

}  // namespace rigcast::rpc
