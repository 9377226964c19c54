#include "server/metrics/metrics.h"

#include <prometheus/counter.h>
#include <prometheus/exposer.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>

#include <optional>
#include <utility>

#include "common/base/address.h"
#include "common/base/error.h"
#include "server/logs/logs.h"

namespace rigcast::metrics {
namespace {

const prometheus::Histogram::BucketBoundaries kBucketsSeconds = {
    0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30};

class Readings : public prometheus::Collectable {
 public:
  explicit Readings(std::vector<Reading> readings) : readings_(std::move(readings)) {}

  [[nodiscard]] std::vector<prometheus::MetricFamily> Collect() const override {
    std::vector<prometheus::MetricFamily> families;
    for (const Reading& reading : readings_) {
      try {
        prometheus::ClientMetric metric;
        metric.counter.value = metric.gauge.value = reading.read();
        const auto type = reading.name.ends_with("_total") ? prometheus::MetricType::Counter
                                                           : prometheus::MetricType::Gauge;
        families.push_back({reading.name, reading.help, type, {metric}});
      } catch (const Error& error) {
        logs::warning("metric not read", {{"metric", reading.name}, {"error", error.what()}});
      }
    }
    return families;
  }

 private:
  std::vector<Reading> readings_;
};

}  // namespace

struct Metrics::Families {
  std::shared_ptr<prometheus::Registry> registry = std::make_shared<prometheus::Registry>();
  prometheus::Family<prometheus::Counter>& calls = prometheus::BuildCounter()
                                                       .Name("rigcast_calls_total")
                                                       .Help("Calls ended, by method and status.")
                                                       .Register(*registry);
  prometheus::Family<prometheus::Gauge>& active = prometheus::BuildGauge()
                                                      .Name("rigcast_calls_active")
                                                      .Help("Calls and streams under way.")
                                                      .Register(*registry);
  prometheus::Family<prometheus::Histogram>& times = prometheus::BuildHistogram()
                                                         .Name("rigcast_call_seconds")
                                                         .Help("Time spent in a call's handler.")
                                                         .Register(*registry);
  std::shared_ptr<prometheus::Collectable> readings;
  std::optional<prometheus::Exposer> exposer;
};

Metrics::Metrics(const std::string& address, std::vector<Reading> readings)
    : families_(std::make_unique<Families>()) {
  families_->readings = std::make_shared<Readings>(std::move(readings));
  try {
    // The web server takes numeric hosts alone.
    const auto parsed = parse_address(address);
    families_->exposer.emplace(parsed && parsed->host == "localhost"
                                   ? fmt::format("127.0.0.1:{}", parsed->port)
                                   : address);
  } catch (const std::exception&) {
    fail(ErrorCode::kUnavailable,
         "cannot serve metrics on '{}'; it must be HOST:PORT, of this machine and not in use",
         address);
  }
  families_->exposer->RegisterCollectable(families_->registry);
  families_->exposer->RegisterCollectable(families_->readings);
  logs::info("serving metrics", {{"port", families_->exposer->GetListeningPorts().at(0)}});
}

Metrics::~Metrics() = default;

void Metrics::call_began(std::string_view method) {
  families_->active.Add({{"method", std::string(method)}}).Increment();
}

void Metrics::call_ended(std::string_view method, std::string_view status, double time_s) {
  prometheus::Labels labels = {{"method", std::string(method)}};
  families_->active.Add(labels).Decrement();
  families_->times.Add(labels, kBucketsSeconds).Observe(time_s);
  labels.emplace("status", status);
  families_->calls.Add(labels).Increment();
}

}  // namespace rigcast::metrics
