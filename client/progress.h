#pragma once

#include <functional>

#include "client/retry.h"

namespace rigcast::client {

// Makes a change that streams its progress, and returns the last message. `method` is the stub's.
// If the connection is lost it starts again, under the same request id.
template <class Stub, class Method, class Request, class Response>
Response call_with_progress(const Client& client, Method method, Request request,
                            const std::function<void(const Response&)>& on_progress,
                            const CallOptions& options) {
  if (request.request_id().empty()) request.set_request_id(new_request_id());
  Response last;
  with_retries(client, options, [&](Attempt& attempt) {
    Stub stub(attempt.channel());
    const auto reader = (stub.*method)(attempt.context(), request);
    for (Response progress; reader->Read(&progress); last = progress) {
      attempt.note_progress();
      if (on_progress) on_progress(progress);
    }
    return reader->Finish();
  });
  return last;
}

}  // namespace rigcast::client
