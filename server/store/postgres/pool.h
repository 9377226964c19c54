#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <list>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "server/store/postgres/session.h"

namespace rigcast::store::postgres {

// Opens sessions on whichever of a URL's hosts is the primary. Thread-safe.
class Connector {
 public:
  explicit Connector(const std::string& url) : url_(parse_url(url)) {}

  [[nodiscard]] const std::string& description() const { return url_.description; }

  [[nodiscard]] std::unique_ptr<Session> connect();

 private:
  Url url_;
  std::atomic<std::size_t> first_host_ = 0;
  std::atomic<bool> has_warned_ = false;
};

// Runs statements on up to `size` sessions, in the order in which they were asked for. Thread-safe.
class Pool {
 public:
  Pool(Connector& connector, std::size_t size) : connector_(connector), free_places_(size) {}

  // As Session::run(), in autocommit.
  Rows run(const char* sql, Values values, Clock::duration patience);

  // When the database's machine is lost, nothing tells its connections. So once one has failed, the
  // others are closed rather than each tried in turn.
  void close_idle();

  // Gives up the statements that are under way or waiting for a session.
  void interrupt();

 private:
  // Null if the caller is to open one.
  std::unique_ptr<Session> take(Clock::time_point deadline,
                                const std::function<bool()>& is_interrupted);
  void give_back(std::unique_ptr<Session> session);

  Connector& connector_;
  std::atomic<std::uint64_t> interrupts_ = 0;
  std::mutex mutex_;
  std::size_t free_places_;
  std::list<std::condition_variable> waiting_;
  std::vector<std::unique_ptr<Session>> idle_;
};

}  // namespace rigcast::store::postgres
