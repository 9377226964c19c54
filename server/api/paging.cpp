#include "server/api/paging.h"

#include <charconv>

#include "common/base/error.h"
#include "server/rigs/limits.h"

namespace rigcast::api {
namespace {

constexpr std::size_t kItemFramingBytes = 16;  // Tags and lengths, a map entry's included.
constexpr std::size_t kScopeChars = 16;

}  // namespace

bool Page::admit(std::size_t bytes) {
  bytes += kItemFramingBytes;
  if (bytes > state::kMaxReplyBytes) {
    fail(ErrorCode::kResourceExhausted, "one item takes {} bytes, and a reply holds {}", bytes,
         state::kMaxReplyBytes);
  }
  if (bytes_ + bytes > state::kMaxReplyBytes || (page_size_ > 0 && items_ == page_size_)) {
    return false;
  }
  bytes_ += bytes;
  ++items_;
  return true;
}

std::string make_page_token(std::string_view scope, std::uint64_t place) {
  return fmt::format("{}@{}", place, scope.substr(0, kScopeChars));
}

std::uint64_t read_page_token(std::string_view scope, std::string_view token) {
  if (token.empty()) return 0;
  std::uint64_t place = 0;
  const auto [rest, error] = std::from_chars(token.data(), token.data() + token.size(), place);
  if (error != std::errc() || !token.substr(rest - token.data()).starts_with('@')) {
    refuse("the page token is not one that this call gave");
  }
  if (token != make_page_token(scope, place)) {
    fail(ErrorCode::kAborted, "it has changed since the first page; start again from there");
  }
  return place;
}

}  // namespace rigcast::api
