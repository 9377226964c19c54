#include "client/servers/spread.h"

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <future>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>
#include <vector>

#include "client/servers/connection.h"
#include "client/servers/unary.h"

namespace rigcast::client {
namespace {

// Answers wait in memory for those before them, so a slow server must hold the others back.
constexpr std::size_t kPiecesAheadPerServer = 3;
constexpr std::chrono::seconds kHelperCheck{2};
constexpr std::chrono::milliseconds kHelperRest{500};

// Hands rows out to the threads that send them, and their answers back in order.
class PieceQueue {
 public:
  struct Claim {
    RowRange rows;
    std::promise<Piece> answer;
  };

  PieceQueue(std::size_t first, std::size_t end, std::size_t servers)
      : next_(first),
        end_(end),
        fair_share_((end - first + servers - 1) / servers),
        capacity_(kPiecesAheadPerServer * servers) {}

  // Nothing once all rows are taken, or if stopped.
  std::optional<Claim> claim(std::size_t count, const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, stop, [this] { return answers_.size() < capacity_; });
    if (stop.stop_requested() || next_ == end_) return std::nullopt;
    Claim taken{.rows = {next_, std::min({count, fair_share_, end_ - next_})}};
    next_ = taken.rows.end();
    answers_.push_back(taken.answer.get_future());
    changed_.notify_all();
    return taken;
  }

  // Waits for the earliest rows, and throws what sending them threw.
  Piece take_next(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, stop, [this] { return !answers_.empty(); });
    if (stop.stop_requested()) throw RpcError(grpc::CANCELLED, "cancelled");
    std::future<Piece> answer = std::move(answers_.front());
    answers_.pop_front();
    changed_.notify_all();
    lock.unlock();
    return answer.get();
  }

  void rest(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, stop, kHelperRest, [] { return false; });
  }

 private:
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::size_t next_;
  const std::size_t end_;
  const std::size_t fair_share_;
  const std::size_t capacity_;
  std::deque<std::future<Piece>> answers_;
};

// With no `helper` it sends to the current server, whatever its health, so that a batch with no
// server left fails as any call does. A helper takes rows only while it is well, so that a dead one
// holds nothing up, and one that comes back joins in again.
void send_pieces(PieceQueue& queue, const ServerList& servers, const Endpoint* helper,
                 const PieceSender& send, std::size_t count, const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    if (helper != nullptr &&
        (helper == &servers.current() ||
         check_health(helper->channel, kHelperCheck, stop) != Health::kServing)) {
      queue.rest(stop);
      continue;
    }
    std::optional<PieceQueue::Claim> claim = queue.claim(count, stop);
    if (!claim) return;
    try {
      Piece piece = send(claim->rows, helper, stop);
      count = piece.next_count;
      claim->answer.set_value(std::move(piece));
    } catch (...) {
      claim->answer.set_exception(std::current_exception());
      return;
    }
  }
}

}  // namespace

void spread_rows(const Client& client, const Piece& previous, std::size_t end,
                 const PieceSender& send, const std::function<void(const Piece&)>& on_piece,
                 const std::stop_token& stop) {
  const ServerList& servers = Client::Connection::of(client).servers;
  std::vector<Endpoint*> helpers = servers.in_order();
  PieceQueue queue(previous.rows.end(), end, helpers.size());
  helpers.push_back(nullptr);

  std::vector<std::jthread> senders;
  senders.reserve(helpers.size());
  for (const Endpoint* helper : helpers) {
    senders.emplace_back([&, helper](const std::stop_token& over) {
      send_pieces(queue, servers, helper, send, previous.next_count, over);
    });
  }
  const std::stop_callback pass_on(stop, [&senders] {
    for (std::jthread& sender : senders) sender.request_stop();
  });

  std::uint64_t revision = previous.revision;
  std::string rig_id = previous.rig_id;
  for (std::size_t done = previous.rows.end(); done < end;) {
    Piece piece = queue.take_next(stop);
    // It overtook earlier rows, and the rig changed in between. Or its server has another rig of
    // that name.
    if (piece.revision < revision || piece.rig_id != rig_id)
      piece = send(piece.rows, nullptr, stop);
    on_piece(piece);
    revision = piece.revision;
    rig_id = piece.rig_id;
    done = piece.rows.end();
  }
}

}  // namespace rigcast::client
