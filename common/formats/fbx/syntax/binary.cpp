#include <zlib.h>

#include <algorithm>
#include <cstring>
#include <string>

#include "common/base/error.h"
#include "common/formats/decoding/expansion.h"
#include "common/formats/fbx/syntax/record.h"
#include "common/model/limits.h"

// A record is its end's offset in the file, the count and size of its values, its name, the values
// and the children. A record of zeros ends a list of children.
namespace rigcast::formats::fbx {
namespace {

// 0 if the letter is not that of an array.
std::size_t element_bytes(char type) {
  if (type == 'd' || type == 'l') return 8;
  if (type == 'f' || type == 'i') return 4;
  return type == 'b' || type == 'c' ? 1 : 0;
}

template <class Element>
std::vector<double> widened(std::string_view bytes) {
  std::vector<double> numbers(bytes.size() / sizeof(Element));
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    Element element{};
    std::memcpy(&element, bytes.data() + i * sizeof element, sizeof element);
    numbers[i] = static_cast<double>(element);
  }
  return numbers;
}

std::string inflated(std::string_view deflated, std::size_t size) {
  std::string bytes(size, '\0');
  uLongf length = size;
  if (uncompress(reinterpret_cast<Bytef*>(bytes.data()), &length,
                 reinterpret_cast<const Bytef*>(deflated.data()), deflated.size()) != Z_OK ||
      length != size) {
    refuse("its compressed data is damaged");
  }
  return bytes;
}

class BinaryParser {
 public:
  explicit BinaryParser(std::string_view bytes) : bytes_(bytes) {}

  Document parse() {
    constexpr std::size_t kByteOrderAt = 22;
    take(kByteOrderAt);
    if (read<std::uint8_t>() != 0) refuse("it is big-endian FBX, which is not read");
    Document document{.version = read<std::uint32_t>(), .is_binary = true};
    has_wide_offsets_ = document.version >= 7500;

    open_.push_back({&document.root, bytes_.size()});
    while (!open_.empty()) {
      if (at_ == open_.back().end) {
        open_.pop_back();
      } else {
        read_record();
      }
    }
    document.expanded_bytes = bytes_.size() + expansion_.decoded_bytes();
    return document;
  }

 private:
  struct OpenRecord {
    Record* record;
    std::size_t end;
  };

  std::string_view take(std::size_t count) {
    if (count > bytes_.size() - at_) refuse("it is cut short");
    at_ += count;
    return bytes_.substr(at_ - count, count);
  }

  template <class Number>
  Number read() {
    Number number{};
    take(sizeof number).copy(reinterpret_cast<char*>(&number), sizeof number);
    return number;
  }

  std::size_t read_offset() {
    return has_wide_offsets_ ? read<std::uint64_t>() : read<std::uint32_t>();
  }

  void read_record() {
    const std::size_t start = at_;
    const std::size_t end = read_offset();
    const std::size_t count = read_offset();
    read_offset();  // The size of the values, which they also give themselves.
    const std::string_view name = take(read<std::uint8_t>());
    if (end == 0) {
      at_ = open_.back().end;
      return;
    }
    if (end > bytes_.size()) refuse("it is cut short");
    if (open_.size() > kMaxRecordDepth) refuse("it is nested more than {} deep", kMaxRecordDepth);

    Record& record = open_.back().record->children.emplace_back();
    record.name = name;
    while (record.values.size() < count && at_ < end) record.values.push_back(read_value());
    if (record.values.size() < count || at_ > end || end > open_.back().end) {
      refuse("the record at byte {} is damaged: its size does not fit its content", start);
    }
    open_.push_back({&record, end});
  }

  Value read_value() {
    switch (const char type = read<char>()) {
      case 'B':
      case 'C':
      case 'Z':
        return std::int64_t{read<std::uint8_t>()};
      case 'Y':
        return std::int64_t{read<std::int16_t>()};
      case 'I':
        return std::int64_t{read<std::int32_t>()};
      case 'L':
        return read<std::int64_t>();
      case 'F':
        return double{read<float>()};
      case 'D':
        return read<double>();
      case 'R':
      case 'S':
        return take(read<std::uint32_t>());
      default:
        return read_array(type);
    }
  }

  Array read_array(char type) {
    const std::size_t start = at_ - 1;
    if (element_bytes(type) == 0) refuse("the value at byte {} is of no known type", start);
    Array array{.type = type, .count = read<std::uint32_t>()};
    const auto encoding = read<std::uint32_t>();
    array.bytes = take(read<std::uint32_t>());
    array.deflated = encoding == 1;
    const std::size_t size = array.count * element_bytes(type);
    if (array.deflated) {
      expansion_.admit(array.bytes.size(), size);
    } else if (encoding != 0 || size != array.bytes.size()) {
      refuse("the array at byte {} is damaged: its size does not fit its content", start);
    }
    return array;
  }

  // Deflate can reach 1,000 to 1, but whole models seldom pass 10.
  static constexpr std::size_t kMostInflation = 100;

  std::string_view bytes_;
  std::size_t at_ = 0;
  bool has_wide_offsets_ = false;
  std::vector<OpenRecord> open_;
  Expansion expansion_{kMostInflation, 4 * kMaxFileBytes};
};

}  // namespace

Document parse_binary(std::string_view bytes) { return BinaryParser(bytes).parse(); }

std::vector<double> binary_numbers(const Array& array) {
  if (array.count == 0) return {};
  const std::string plain =
      array.deflated ? inflated(array.bytes, array.count * element_bytes(array.type)) : "";
  const std::string_view bytes = array.deflated ? plain : array.bytes;
  switch (array.type) {
    case 'd':
      return widened<double>(bytes);
    case 'l':
      return widened<std::int64_t>(bytes);
    case 'f':
      return widened<float>(bytes);
    case 'i':
      return widened<std::int32_t>(bytes);
    default:
      return widened<std::uint8_t>(bytes);
  }
}

}  // namespace rigcast::formats::fbx
