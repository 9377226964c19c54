#include "tests/bench/traffic/measured.h"

#include <grpcpp/grpcpp.h>
#include <unistd.h>

#include <cmath>
#include <ctime>
#include <fstream>
#include <numbers>

#include "common/base/error.h"

namespace rigcast::bench {

std::shared_ptr<grpc::Channel> Measured::connect() const {
  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  return grpc::CreateCustomChannel(address, grpc::InsecureChannelCredentials(), arguments);
}

double Measured::cpu_s() const {
  clockid_t clock = 0;
  timespec time{};
  if (clock_getcpuclockid(pid, &clock) != 0 || clock_gettime(clock, &time) != 0) {
    fail(ErrorCode::kUnavailable, "the server at {} has ended", address);
  }
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

double Measured::resident_mib() const {
  double total_pages = 0;
  double resident_pages = 0;
  std::ifstream(fmt::format("/proc/{}/statm", pid)) >> total_pages >> resident_pages;
  return resident_pages * getpagesize() / (1 << 20);
}

v1::DragRequest drag_step(std::uint64_t step) {
  const double angle = 2 * std::numbers::pi * static_cast<double>(step) / kDragHertz;
  v1::DragRequest request;
  request.set_rig(kHumanoid);
  request.set_step(step);
  v1::Goal& goal = *request.mutable_problem()->add_goals();
  goal.set_node("left_hand");
  v1::Vector3& position = *goal.mutable_pose()->mutable_position();
  position.set_x(0.3);
  position.set_y(0.25 + 0.1 * std::cos(angle));
  position.set_z(1.25 + 0.1 * std::sin(angle));
  return request;
}

}  // namespace rigcast::bench
