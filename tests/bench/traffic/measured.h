#pragma once

#include <grpcpp/channel.h>
#include <sys/types.h>

#include <chrono>
#include <cstdint>
#include <memory>
#include <string>

#include "rigcast/v1/pose_service.pb.h"

namespace rigcast::bench {

using SteadyClock = std::chrono::steady_clock;

inline constexpr const char* kHumanoid = "humanoid";
inline constexpr int kDragHertz = 60;

// A server under measurement.
struct Measured {
  std::string address;
  pid_t pid = 0;

  // Each channel is a TCP connection of its own.
  [[nodiscard]] std::shared_ptr<grpc::Channel> connect() const;
  // Over all its threads, the kernel's share included.
  [[nodiscard]] double cpu_s() const;
  [[nodiscard]] double resident_mib() const;
};

// Of a drag that takes a hand round a circle each second.
v1::DragRequest drag_step(std::uint64_t step);

}  // namespace rigcast::bench
