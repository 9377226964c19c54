#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace rigcast::api {

// The room left in one reply of a paged call.
class Page {
 public:
  // 0 is as many items as fit.
  explicit Page(std::uint32_t page_size) : page_size_(page_size) {}

  // Counts an item in, or returns false if it has to wait for the next page. Throws for one that
  // would fit in no reply.
  bool admit(std::size_t bytes);

 private:
  std::size_t page_size_;
  std::size_t items_ = 0;
  std::size_t bytes_ = 0;
};

// Tokens for a place in a list that stays the same for as long as `scope` does, such as the hash of
// a structure. An empty token is place 0, and one from another scope is kAborted.
std::string make_page_token(std::string_view scope, std::uint64_t place);
std::uint64_t read_page_token(std::string_view scope, std::string_view token);

// Fills a page from a list of `count` items. `offer(index, page)` adds the item to the response if
// the page admits it, and returns whether it did.
template <class Request, class Response, class Offer>
void fill_page(const Request& request, Response& response, std::string_view scope,
               std::size_t count, Offer offer) {
  Page page(request.page_size());
  for (std::size_t i = read_page_token(scope, request.page_token()); i < count; ++i) {
    if (!offer(i, page)) {
      response.set_next_page_token(make_page_token(scope, i));
      return;
    }
  }
}

// Fills a page from messages that are sorted by name. The token is the next name, so a list that
// changes between pages repeats nothing and skips nothing that stayed.
template <class Request, class Response, class Messages, class Field>
void fill_page_by_name(const Request& request, Response& response, const Messages& messages,
                       Field& field) {
  Page page(request.page_size());
  for (const auto& message : messages) {
    if (message.name() < request.page_token()) continue;
    if (!page.admit(message.ByteSizeLong())) {
      response.set_next_page_token(message.name());
      return;
    }
    *field.Add() = message;
  }
}

}  // namespace rigcast::api
