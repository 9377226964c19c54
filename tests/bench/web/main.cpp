// The web port beside the gRPC port of the same server. Takes about two minutes.

#include <fmt/format.h>
#include <grpcpp/grpcpp.h>

#include <array>
#include <atomic>
#include <cmath>
#include <ctime>
#include <iostream>
#include <latch>
#include <numbers>
#include <thread>

#include "rigcast/v1/pose_service.grpc.pb.h"
#include "rigcast/v1/watch_service.grpc.pb.h"
#include "tests/bench/bench/race.h"
#include "tests/bench/bench/table.h"
#include "tests/harness/server.h"
#include "tests/web_client/web_client.h"

namespace rigcast::bench {
namespace {

using SteadyClock = std::chrono::steady_clock;

constexpr int kHertz = 60;
constexpr int kWatchers = 200;
constexpr int kRounds = 5;

struct Subject {
  test::ReservedPort web;
  test::Server server{{"--web", web.address(), test::source_dir() / "examples/humanoid.rig"}};

  // Over all its threads, the kernel's share included.
  double cpu_s() {
    clockid_t clock = 0;
    timespec time{};
    if (clock_getcpuclockid(server.process().pid(), &clock) != 0 ||
        clock_gettime(clock, &time) != 0) {
      throw std::runtime_error("the server has ended");
    }
    return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
  }
};

// These two are one stream, on a connection of its own, which has sent its first request.

template <class Request, class Response>
class GrpcStream {
 public:
  GrpcStream(const Subject& subject, const Request& first) {
    grpc::ChannelArguments arguments;
    arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
    arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
    const auto channel = grpc::CreateCustomChannel(subject.server.address(),
                                                   grpc::InsecureChannelCredentials(), arguments);
    if constexpr (std::is_same_v<Request, v1::DragRequest>) {
      call_ = v1::PoseService::Stub(channel).Drag(&context_);
    } else {
      call_ = v1::WatchService::Stub(channel).WatchRig(&context_);
    }
    write(first);
  }
  ~GrpcStream() { context_.TryCancel(); }

  void write(const Request& request) { call_->Write(request); }
  Response read() {
    Response response;
    if (!call_->Read(&response)) throw std::runtime_error(call_->Finish().error_message());
    return response;
  }

 private:
  grpc::ClientContext context_;
  std::unique_ptr<grpc::ClientReaderWriter<Request, Response>> call_;
};

template <class Request, class Response>
class WebStream {
 public:
  WebStream(const Subject& subject, const Request& first)
      : socket_(subject.web.address()),
        call_(socket_.begin(
            std::is_same_v<Request, v1::DragRequest> ? "PoseService/Drag" : "WatchService/WatchRig",
            first)) {}

  void write(const Request& request) { socket_.send(call_, request); }
  Response read() { return socket_.template read<Response>(call_); }

 private:
  test::WebClient socket_;
  std::uint32_t call_;
};

// Of a drag that takes a hand round a circle each second.
v1::DragRequest circling_step(int step) {
  const double angle = 2 * std::numbers::pi * step / kHertz;
  v1::DragRequest request;
  request.set_rig("humanoid");
  request.set_step(step);
  v1::Goal& goal = *request.mutable_problem()->add_goals();
  goal.set_node("left_hand");
  v1::Vector3& position = *goal.mutable_pose()->mutable_position();
  position.set_x(0.3);
  position.set_y(0.25 + 0.1 * std::cos(angle));
  position.set_z(1.25 + 0.1 * std::sin(angle));
  return request;
}

template <class Drag>
double time_step_us(Drag& drag, int step) {
  const v1::DragRequest request = circling_step(step);
  const auto start = SteadyClock::now();
  drag.write(request);
  drag.read();
  return std::chrono::duration<double, std::micro>(SteadyClock::now() - start).count();
}

// Calls `step(i)` at kHertz.
template <class Step>
void at_frame_rate(int steps, Step step) {
  const auto start = SteadyClock::now();
  for (int i = 1; i <= steps; ++i) {
    std::this_thread::sleep_until(start + i * std::chrono::microseconds(1'000'000 / kHertz));
    step(i);
  }
}

template <template <class, class> class Stream>
void add_round_trips(const Subject& subject, std::vector<double>& times_us) {
  Stream<v1::DragRequest, v1::DragResponse> drag(subject, circling_step(0));
  drag.read();
  at_frame_rate(2 * kHertz, [&](int step) { times_us.push_back(time_step_us(drag, step)); });
}

// Returns a credit for each state, as the page does, and counts states until `done`.
template <class Watch>
void follow(Watch& watch, const std::atomic<bool>& done, std::atomic<int>& states) {
  v1::WatchRigRequest credit;
  credit.set_credits(1);
  for (watch.read(); !done; watch.read()) {
    ++states;
    watch.write(credit);
  }
}

// One entry for each round.
struct FanOut {
  std::vector<double> cpu_percent;
  std::vector<double> states_per_s;  // That each watcher got.
  std::vector<double> cpu_us_per_state;
};

template <template <class, class> class Stream>
void add_fan_out(Subject& subject, FanOut& result) {
  constexpr int kSeconds = 4;
  std::atomic<bool> done = false;
  std::atomic<int> states = 0;
  std::latch opened(kWatchers);
  std::latch closed(kWatchers);
  std::vector<std::jthread> watchers(kWatchers);
  for (std::jthread& watcher : watchers) {
    watcher = std::jthread([&] {
      v1::WatchRigRequest first;
      first.set_rig("humanoid");
      first.set_credits(2);
      Stream<v1::WatchRigRequest, v1::WatchRigResponse> watch(subject, first);
      opened.count_down();
      follow(watch, done, states);
      closed.count_down();
    });
  }
  opened.wait();
  GrpcStream<v1::DragRequest, v1::DragResponse> drag(subject, circling_step(0));
  drag.read();
  const auto step = [&](int i) { time_step_us(drag, i); };
  at_frame_rate(kHertz, step);

  const double cpu_before_s = subject.cpu_s();
  const auto start = SteadyClock::now();
  states = 0;
  at_frame_rate(kSeconds * kHertz, step);
  const double delivered = states;
  const double cpu_s = subject.cpu_s() - cpu_before_s;
  const double time_s = std::chrono::duration<double>(SteadyClock::now() - start).count();
  result.cpu_percent.push_back(100 * cpu_s / time_s);
  result.states_per_s.push_back(delivered / kWatchers / time_s);
  result.cpu_us_per_state.push_back(1e6 * cpu_s / delivered);

  done = true;
  while (!closed.try_wait()) at_frame_rate(1, step);
}

void compare_transports(Subject& subject) {
  std::array<std::vector<double>, 2> trips_us;
  std::array<FanOut, 2> fan_out;
  for (int round = 0; round < kRounds; ++round) {
    add_round_trips<WebStream>(subject, trips_us[0]);
    add_round_trips<GrpcStream>(subject, trips_us[1]);
  }
  for (int round = 0; round < kRounds; ++round) {
    add_fan_out<WebStream>(subject, fan_out[0]);
    add_fan_out<GrpcStream>(subject, fan_out[1]);
  }
  Table table({fmt::format("A humanoid dragged at {} Hz", kHertz), "WebSocket", "gRPC", "Ratio"});
  const auto add_row = [&](std::string what, double web, double grpc, double target) {
    table.add({std::move(what), figure(web), figure(grpc),
               target > 0 ? at_most(web / grpc, target) : figure(web / grpc) + "x"});
  };
  const auto add_fan_out_row = [&](const char* what, std::vector<double> FanOut::*rounds,
                                   double target) {
    add_row(fmt::format("{} watchers: {}", kWatchers, what), quantile(fan_out[0].*rounds, 0.5),
            quantile(fan_out[1].*rounds, 0.5), target);
  };
  add_row("A step's round trip: median, us", quantile(trips_us[0], 0.5), quantile(trips_us[1], 0.5),
          2);
  add_row("A step's round trip: p99, us", quantile(trips_us[0], 0.99), quantile(trips_us[1], 0.99),
          0);
  add_fan_out_row("server CPU, % of a core", &FanOut::cpu_percent, 1.5);
  add_fan_out_row("states a second, each", &FanOut::states_per_s, 0);
  add_fan_out_row("server CPU a state, us", &FanOut::cpu_us_per_state, 1.5);
  table.print();
}

void weigh_page(const Subject& subject) {
  constexpr double kTargetKilobytes = 300;
  test::HttpLink link(subject.web.address());
  double plain_kb = 0;
  double sent_kb = 0;
  for (const char* path : {"/", "/main.js", "/main.css"}) {
    const test::HttpReply plain = link.request(path);
    if (plain.status != 200) throw std::runtime_error(fmt::format("the page has no {}", path));
    plain_kb += 1e-3 * static_cast<double>(plain.body.size());
    sent_kb +=
        1e-3 * static_cast<double>(link.request(path, {{"Accept-Encoding", "gzip"}}).body.size());
  }
  Table table({"The page", "Plain, kB", "As sent, kB"});
  table.add({"HTML, script and style", figure(plain_kb),
             fmt::format("{} ({}{})", figure(sent_kb), sent_kb < kTargetKilobytes ? "" : "MISSES ",
                         kTargetKilobytes)});
  table.print();
}

}  // namespace
}  // namespace rigcast::bench

int main(int argc, char** argv) {
  const bool page_only = argc == 2 && std::string_view(argv[1]) == "page";
  if (argc > 1 && !page_only) {
    std::cerr << "usage: bench-web [page]\n";
    return 2;
  }
  try {
    rigcast::bench::Subject subject;
    if (!page_only) rigcast::bench::compare_transports(subject);
    rigcast::bench::weigh_page(subject);
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
