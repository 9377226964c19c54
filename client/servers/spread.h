#pragma once

#include <google/protobuf/message.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <stop_token>
#include <string>

#include "client/client.h"
#include "client/servers/server_list.h"

namespace rigcast::client {

struct RowRange {
  std::size_t first = 0;
  std::size_t count = 0;

  [[nodiscard]] std::size_t end() const { return first + count; }
};

// The answer to some rows of a batch.
struct Piece {
  RowRange rows;
  std::unique_ptr<google::protobuf::Message> reply;
  std::uint64_t revision = 0;
  std::string rig_id{};
  std::size_t next_count = 1;  // How many rows to send next, to judge by this piece.
};

// Any thread may call it. A null `first_choice` stands for the client's current server.
using PieceSender =
    std::function<Piece(RowRange rows, const Endpoint* first_choice, const std::stop_token& stop)>;

// Sends the rows that follow `previous`, up to `end`, to all of the client's servers at once.
// `on_piece` gets the answers on the calling thread, in the order of their rows, and as from one
// server their revisions never go back. The error that is thrown is that of the earliest rows.
void spread_rows(const Client& client, const Piece& previous, std::size_t end,
                 const PieceSender& send, const std::function<void(const Piece&)>& on_piece,
                 const std::stop_token& stop);

}  // namespace rigcast::client
