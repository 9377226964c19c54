#pragma once

#include <google/protobuf/text_format.h>

#include <chrono>
#include <stdexcept>
#include <string>

#include "client/client.h"

namespace rigcast::bench {

// Each prints a table. `humanoid` is the text of the example rig.
void measure_isolation(const std::string& humanoid);
void measure_keying(const std::string& humanoid);
void measure_start_up();

// Makes a call whose request is given in text format.
template <class Request, class Response>
Response call_with(const client::Client& client, const std::string& text,
                   const client::CallOptions& options = {}) {
  Request request;
  if (!google::protobuf::TextFormat::ParseFromString(text, &request)) throw std::logic_error(text);
  return client.call<Response>(request, options);
}

#define CALL_WITH(Method, ...) call_with<v1::Method##Request, v1::Method##Response>(__VA_ARGS__)

template <class Work>
double milliseconds_of(Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
      .count();
}

}  // namespace rigcast::bench
