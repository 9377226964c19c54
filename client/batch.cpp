#include "client/batch.h"

#include <fmt/format.h>

#include <algorithm>

namespace rigcast::client {
namespace {

using Numbers = google::protobuf::RepeatedField<double>;

constexpr double kPieceBytes = 2e6;  // Half of what a message may hold.
constexpr double kPieceSeconds = 1;
constexpr double kPieceRows = 10'000;
constexpr double kPieceGrowth = 16;

// Takes a packed array out of a request, and puts back a few rows at a time.
class RowSource {
 public:
  RowSource(Numbers& field, std::size_t rows) : field_(field), rows_(rows) {
    if (rows == 0 ? !field.empty() : field.size() % rows != 0) {
      throw RpcError(grpc::INVALID_ARGUMENT,
                     fmt::format("{} numbers do not make {} equal rows", field.size(), rows));
    }
    all_.Swap(&field);
  }

  void select(std::size_t first, std::size_t count) {
    const std::size_t width = all_.size() / rows_;
    field_.Assign(all_.begin() + first * width, all_.begin() + (first + count) * width);
  }

 private:
  Numbers& field_;
  std::size_t rows_;
  Numbers all_;
};

// Only the server knows how large and how slow a row's answer is, so each piece sizes the next.
template <class Response, class Select>
void call_in_pieces(const Client& client, const google::protobuf::Message& request,
                    std::size_t rows, Select select,
                    const std::function<void(const Response&)>& on_piece,
                    const CallOptions& options) {
  std::size_t piece_rows = 1;
  for (std::size_t first = 0; first < rows;) {
    const std::size_t count = std::min(piece_rows, rows - first);
    select(first, count);
    const auto start = std::chrono::steady_clock::now();
    Response reply;
    try {
      client.call(request, reply, options);
    } catch (const RpcError& error) {
      if (first == 0 || error.code() != grpc::INVALID_ARGUMENT) throw;
      throw RpcError(error.code(), fmt::format("after the first {} rows: {}", first, error.what()));
    }
    const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start;
    on_piece(reply);

    const double bytes = std::max(request.ByteSizeLong(), reply.ByteSizeLong());
    const double growth =
        std::min({kPieceGrowth, kPieceBytes / bytes, kPieceSeconds / spent.count()});
    piece_rows = static_cast<std::size_t>(std::clamp(count * growth, 1.0, kPieceRows));
    first += count;
  }
}

}  // namespace

void solve_ik_batch(const Client& client, v1::BatchSolveIkRequest request, std::size_t rows,
                    const std::function<void(const v1::BatchSolveIkResponse&)>& on_piece,
                    const CallOptions& options) {
  RowSource targets(*request.mutable_targets(), rows);
  RowSource seeds(*request.mutable_seeds(), rows);
  const auto select = [&](std::size_t first, std::size_t count) {
    targets.select(first, count);
    seeds.select(first, count);
  };
  call_in_pieces(client, request, rows, select, on_piece, options);
}

void compute_fk_batch(const Client& client, v1::BatchComputeFkRequest request, std::size_t rows,
                      const std::function<void(const v1::BatchComputeFkResponse&)>& on_piece,
                      const CallOptions& options) {
  RowSource values(*request.mutable_values(), rows);
  const auto select = [&](std::size_t first, std::size_t count) { values.select(first, count); };
  call_in_pieces(client, request, rows, select, on_piece, options);
}

void check_collisions_batch(
    const Client& client, v1::BatchCheckCollisionsRequest request, std::size_t rows,
    const std::function<void(const v1::BatchCheckCollisionsResponse&)>& on_piece,
    const CallOptions& options) {
  RowSource values(*request.mutable_values(), rows);
  const auto select = [&](std::size_t first, std::size_t count) { values.select(first, count); };
  call_in_pieces(client, request, rows, select, on_piece, options);
}

}  // namespace rigcast::client
