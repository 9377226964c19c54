#include "server/store/postgres/pool.h"

#include <algorithm>
#include <utility>

#include "common/base/error.h"
#include "server/logs/logs.h"

namespace rigcast::store::postgres {

std::unique_ptr<Session> Connector::connect() {
  const Clock::time_point deadline = Clock::now() + kBriefPatience;
  const std::size_t first = first_host_;
  const std::size_t count = url_.hosts.size();
  for (std::size_t tried = 0;; ++tried) {
    const std::size_t host = (first + tried) % count;
    try {
      auto session = std::make_unique<Session>(url_.hosts[host], description());
      first_host_ = host;
      if (session->is_exposed() && !has_warned_.exchange(true)) {
        logs::warning("the database is reached without TLS; add sslmode=verify-full to its URL",
                      {{"database", description()}});
      }
      return session;
    } catch (const Error&) {
      // The next call begins with the next host, in case this one has no time left for it.
      first_host_ = (host + 1) % count;
      if (tried + 1 == count || Clock::now() > deadline + kBriefPatience / 2) throw;
    }
  }
}

std::unique_ptr<Session> Pool::take(Clock::time_point deadline,
                                    const std::function<bool()>& is_interrupted) {
  std::unique_lock lock(mutex_);
  const auto turn = waiting_.emplace(waiting_.end());
  const auto is_due = [&] { return turn == waiting_.begin() && free_places_ > 0; };
  const bool has_place = turn->wait_until(lock, deadline, [&] {
    return is_due() || is_interrupted();
  }) && !is_interrupted();
  waiting_.erase(turn);
  if (!waiting_.empty()) waiting_.front().notify_one();
  if (!has_place) {
    fail(ErrorCode::kUnavailable, "the database at {} cannot be reached: no connection came free",
         connector_.description());
  }
  --free_places_;
  while (!idle_.empty()) {
    std::unique_ptr<Session> session = std::move(idle_.back());
    idle_.pop_back();
    if (session->is_usable()) return session;
  }
  return nullptr;
}

void Pool::give_back(std::unique_ptr<Session> session) {
  const std::scoped_lock lock(mutex_);
  if (session) idle_.push_back(std::move(session));
  ++free_places_;
  if (!waiting_.empty()) waiting_.front().notify_one();
}

Rows Pool::run(const char* sql, Values values, Clock::duration patience) {
  const Clock::time_point deadline = Clock::now() + patience;
  const auto is_interrupted = [this, before = interrupts_.load()] { return interrupts_ != before; };
  std::unique_ptr<Session> session = take(deadline, is_interrupted);
  try {
    if (!session) session = connector_.connect();
    session->heed(is_interrupted);
    // A write that was sent with no time left would have an unknown outcome for no good reason.
    Rows rows = session->run(sql, values,
                             std::max<Clock::duration>(deadline - Clock::now(), kBriefPatience));
    give_back(std::move(session));
    return rows;
  } catch (...) {
    if (session && !session->is_usable()) {
      session.reset();
      close_idle();
    }
    give_back(std::move(session));
    throw;
  }
}

void Pool::interrupt() {
  const std::scoped_lock lock(mutex_);
  ++interrupts_;
  for (std::condition_variable& turn : waiting_) turn.notify_one();
}

void Pool::close_idle() {
  const std::scoped_lock lock(mutex_);
  idle_.clear();
}

}  // namespace rigcast::store::postgres
