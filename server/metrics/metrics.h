#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace rigcast::metrics {

// A figure that something else keeps, read at each scrape. A name that ends in _total is a counter,
// and any other a gauge.
struct Reading {
  std::string name;
  std::string help;
  std::function<double()> read;
};

// Serves Prometheus metrics at http://ADDRESS/metrics while it lives. Thread-safe.
//
// Labels come from the API alone, never from users, so the number of series is bounded.
class Metrics {
 public:
  // `address` is HOST:PORT; port 0 picks a free one, and the log says which.
  Metrics(const std::string& address, std::vector<Reading> readings);
  ~Metrics();

  void call_began(std::string_view method);
  // `status` is the name of a gRPC status code.
  void call_ended(std::string_view method, std::string_view status, double time_s);

 private:
  struct Families;
  std::unique_ptr<Families> families_;
};

}  // namespace rigcast::metrics
