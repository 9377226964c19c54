#pragma once

#include <libpq-fe.h>

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// What goes to and comes from PostgreSQL, in its binary format.
namespace rigcast::store::postgres {

// A parameter: a boolean, a bigint, a bytea, or an array of one of the last two. It does not copy
// the bytes of a bytea.
class Value {
 public:
  Value(bool flag);
  Value(std::int64_t number);
  // Callers say "no bound" with the largest, so this leaves room to add two of them.
  Value(std::uint64_t number)
      : Value(static_cast<std::int64_t>(
            std::min<std::uint64_t>(number, std::numeric_limits<std::int64_t>::max() / 2))) {}
  Value(std::string_view bytes);
  Value(const std::string& bytes) : Value(std::string_view(bytes)) {}
  Value(const char* bytes) : Value(std::string_view(bytes)) {}
  Value(const std::vector<std::int64_t>& numbers);
  Value(const std::vector<std::string>& texts);

  template <class Type>
  Value(const std::optional<Type>& value) : Value(value ? Value(*value) : Value(Type())) {
    is_null_ = !value;
  }

  [[nodiscard]] Oid type() const { return type_; }
  // With a null pointer for NULL, and only then.
  [[nodiscard]] std::string_view encoded() const;

 private:
  Oid type_;
  bool is_null_ = false;
  std::string owned_;
  std::string_view borrowed_;
};

using Values = std::initializer_list<Value>;

// Valid for as long as its Rows. Columns count from 0, and a null one is 0, false or empty.
class Row {
 public:
  Row(const PGresult* result, int index) : result_(result), index_(index) {}

  [[nodiscard]] bool is_null(int column) const;
  [[nodiscard]] std::int64_t integer(int column) const;
  [[nodiscard]] std::uint64_t count(int column) const { return integer(column); }
  [[nodiscard]] bool flag(int column) const { return integer(column) != 0; }
  [[nodiscard]] std::string bytes(int column) const { return std::string(view(column)); }
  [[nodiscard]] std::string_view view(int column) const;

 private:
  const PGresult* result_;
  int index_;
};

struct ClearResult {
  void operator()(PGresult* result) const { PQclear(result); }
};
using Result = std::unique_ptr<PGresult, ClearResult>;

class Rows {
 public:
  explicit Rows(Result result);

  [[nodiscard]] auto begin() const { return rows_.begin(); }
  [[nodiscard]] auto end() const { return rows_.end(); }
  [[nodiscard]] bool empty() const { return rows_.empty(); }
  [[nodiscard]] std::size_t size() const { return rows_.size(); }
  [[nodiscard]] const Row& front() const { return rows_.at(0); }

  // Of the first column.
  [[nodiscard]] std::vector<std::string> texts() const;

 private:
  Result result_;
  std::vector<Row> rows_;
};

}  // namespace rigcast::store::postgres
