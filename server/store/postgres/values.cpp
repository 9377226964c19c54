#include "server/store/postgres/values.h"

#include <utility>

namespace rigcast::store::postgres {
namespace {

// From the catalog pg_type, in which they never change.
constexpr Oid kBoolean = 16;
constexpr Oid kBytea = 17;
constexpr Oid kBigint = 20;
constexpr Oid kByteaArray = 1001;
constexpr Oid kBigintArray = 1016;

void add_big_endian(std::string& bytes, std::uint64_t number, int size) {
  for (int place = size - 1; place >= 0; --place) bytes += static_cast<char>(number >> (8 * place));
}

// One dimension, no nulls, the elements' type, their number, and the index of the first.
std::string array_header(Oid element, std::size_t size) {
  std::string bytes;
  for (const std::uint64_t field : std::initializer_list<std::uint64_t>{1, 0, element, size, 1}) {
    add_big_endian(bytes, field, 4);
  }
  return bytes;
}

}  // namespace

Value::Value(bool flag) : type_(kBoolean), owned_(1, flag ? '\1' : '\0') {}

Value::Value(std::int64_t number) : type_(kBigint) { add_big_endian(owned_, number, 8); }

Value::Value(std::string_view bytes) : type_(kBytea), borrowed_(bytes) {}

Value::Value(const std::vector<std::int64_t>& numbers)
    : type_(kBigintArray), owned_(array_header(kBigint, numbers.size())) {
  for (const std::int64_t number : numbers) {
    add_big_endian(owned_, 8, 4);
    add_big_endian(owned_, number, 8);
  }
}

Value::Value(const std::vector<std::string>& texts)
    : type_(kByteaArray), owned_(array_header(kBytea, texts.size())) {
  for (const std::string& text : texts) {
    add_big_endian(owned_, text.size(), 4);
    owned_ += text;
  }
}

std::string_view Value::encoded() const {
  if (is_null_) return {};
  return borrowed_.empty() ? owned_ : borrowed_;
}

bool Row::is_null(int column) const { return PQgetisnull(result_, index_, column) != 0; }

std::int64_t Row::integer(int column) const {
  std::uint64_t number = 0;
  for (const unsigned char byte : view(column)) number = number << 8 | byte;
  return static_cast<std::int64_t>(number);
}

std::string_view Row::view(int column) const {
  return {PQgetvalue(result_, index_, column),
          static_cast<std::size_t>(PQgetlength(result_, index_, column))};
}

Rows::Rows(Result result) : result_(std::move(result)) {
  const int count = PQntuples(result_.get());
  rows_.reserve(count);
  for (int index = 0; index < count; ++index) rows_.emplace_back(result_.get(), index);
}

std::vector<std::string> Rows::texts() const {
  std::vector<std::string> texts;
  texts.reserve(size());
  for (const Row& row : rows_) texts.push_back(row.bytes(0));
  return texts;
}

}  // namespace rigcast::store::postgres
