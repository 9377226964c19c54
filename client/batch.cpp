#include "client/batch.h"

#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <utility>

#include "client/retry.h"
#include "client/servers/spread.h"

namespace rigcast::client {
namespace {

using Numbers = google::protobuf::RepeatedField<double>;

constexpr double kPieceBytes = 2e6;  // Half of what a message may hold.
constexpr double kPieceSeconds = 1;
constexpr double kPieceRows = 10'000;
constexpr double kPieceGrowth = 16;

// A packed array that has been taken out of a request, to be sent a few rows at a time.
class RowSource {
 public:
  RowSource(Numbers& field, std::size_t rows) : rows_(rows) {
    if (rows == 0 ? !field.empty() : field.size() % rows != 0) {
      throw RpcError(grpc::INVALID_ARGUMENT,
                     fmt::format("{} numbers do not make {} equal rows", field.size(), rows));
    }
    all_.Swap(&field);
  }

  void copy(RowRange rows, Numbers& field) const {
    const std::size_t width = all_.size() / rows_;
    field.Assign(all_.begin() + rows.first * width, all_.begin() + rows.end() * width);
  }

 private:
  std::size_t rows_;
  Numbers all_;
};

// Only the server knows how large and how slow a row's answer is, so each piece sizes the next.
Piece send_piece(const Client& client, const Endpoint* first_choice, RowRange rows,
                 const google::protobuf::Message& request,
                 std::unique_ptr<google::protobuf::Message> reply, const CallOptions& options) {
  const auto start = std::chrono::steady_clock::now();
  try {
    call_at(client, first_choice, request, *reply, options);
  } catch (const RpcError& error) {
    if (rows.first == 0 || error.code() != grpc::INVALID_ARGUMENT) throw;
    throw RpcError(error.code(),
                   fmt::format("after the first {} rows: {}", rows.first, error.what()));
  }
  const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start;
  const double bytes = std::max(request.ByteSizeLong(), reply->ByteSizeLong());
  const double growth =
      std::min({kPieceGrowth, kPieceBytes / bytes, kPieceSeconds / spent.count()});
  return {.rows = rows,
          .reply = std::move(reply),
          .next_count = static_cast<std::size_t>(std::clamp(rows.count * growth, 1.0, kPieceRows))};
}

// Pieces that still grow at the full rate are too quick to be worth another server's connection.
bool is_worth_spreading(const Piece& piece, std::size_t rows) {
  return piece.next_count < piece.rows.count * kPieceGrowth &&
         rows - piece.rows.end() > piece.rows.count;
}

void send_rows(const Client& client, std::size_t rows, const PieceSender& send,
               const std::function<void(const Piece&)>& on_piece, const std::stop_token& stop) {
  for (Piece piece; piece.rows.end() < rows;) {
    const std::size_t first = piece.rows.end();
    piece = send({first, std::min(piece.next_count, rows - first)}, nullptr, stop);
    on_piece(piece);
    if (client.addresses().size() > 1 && is_worth_spreading(piece, rows)) {
      return spread_rows(client, piece, rows, send, on_piece, stop);
    }
  }
}

// `fill` puts a range of rows into a copy of `request`.
template <class Request, class Response, class Fill>
void call_in_pieces(const Client& client, const Request& request, std::size_t rows, Fill fill,
                    const std::function<void(const Response&)>& on_piece,
                    const CallOptions& options) {
  const auto reply_of = [](const Piece& piece) -> const Response& {
    return static_cast<const Response&>(*piece.reply);
  };
  const auto send = [&](RowRange range, const Endpoint* first_choice, const std::stop_token& stop) {
    Request part = request;
    fill(range, part);
    Piece piece = send_piece(client, first_choice, range, part, std::make_unique<Response>(),
                             {.timeout = options.timeout, .stop = stop});
    piece.revision = reply_of(piece).revision();
    piece.rig_id = reply_of(piece).rig_id();
    return piece;
  };
  send_rows(
      client, rows, send, [&](const Piece& piece) { on_piece(reply_of(piece)); }, options.stop);
}

}  // namespace

void solve_ik_batch(const Client& client, v1::BatchSolveIkRequest request, std::size_t rows,
                    const std::function<void(const v1::BatchSolveIkResponse&)>& on_piece,
                    const CallOptions& options) {
  const RowSource targets(*request.mutable_targets(), rows);
  const RowSource seeds(*request.mutable_seeds(), rows);
  const auto fill = [&](RowRange range, v1::BatchSolveIkRequest& part) {
    targets.copy(range, *part.mutable_targets());
    seeds.copy(range, *part.mutable_seeds());
  };
  call_in_pieces(client, request, rows, fill, on_piece, options);
}

void compute_fk_batch(const Client& client, v1::BatchComputeFkRequest request, std::size_t rows,
                      const std::function<void(const v1::BatchComputeFkResponse&)>& on_piece,
                      const CallOptions& options) {
  const RowSource values(*request.mutable_values(), rows);
  const auto fill = [&](RowRange range, auto& part) { values.copy(range, *part.mutable_values()); };
  call_in_pieces(client, request, rows, fill, on_piece, options);
}

void check_collisions_batch(
    const Client& client, v1::BatchCheckCollisionsRequest request, std::size_t rows,
    const std::function<void(const v1::BatchCheckCollisionsResponse&)>& on_piece,
    const CallOptions& options) {
  const RowSource values(*request.mutable_values(), rows);
  const auto fill = [&](RowRange range, auto& part) { values.copy(range, *part.mutable_values()); };
  call_in_pieces(client, request, rows, fill, on_piece, options);
}

}  // namespace rigcast::client
