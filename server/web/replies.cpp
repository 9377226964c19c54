#include "server/web/replies.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "server/api/status.h"

namespace rigcast::web {
namespace {

// Anyone's bytes may be in these, so a browser that is led to one must run nothing.
constexpr std::string_view kInertHeaders =
    "Content-Security-Policy: default-src 'none'; sandbox\r\n"
    "Cross-Origin-Resource-Policy: same-origin\r\n"
    "X-Content-Type-Options: nosniff\r\n";

std::string_view content_type(std::string_view name) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 7> kTypes = {
      {{".html", "text/html; charset=utf-8"},
       {".js", "text/javascript; charset=utf-8"},
       {".css", "text/css; charset=utf-8"},
       {".txt", "text/plain; charset=utf-8"},
       {".svg", "image/svg+xml"},
       {".png", "image/png"},
       {".ico", "image/x-icon"}}};
  for (const auto& [ending, type] : kTypes) {
    if (name.ends_with(ending)) return type;
  }
  return "application/octet-stream";
}

unsigned http_status(api::StatusCode code) {
  switch (code) {
    case api::StatusCode::kInvalidArgument:
      return 400;
    case api::StatusCode::kUnauthenticated:
    case api::StatusCode::kCancelled:  // Its token has just been revoked.
      return 401;
    case api::StatusCode::kPermissionDenied:
      return 403;
    case api::StatusCode::kNotFound:
      return 404;
    case api::StatusCode::kResourceExhausted:
      return 429;
    case api::StatusCode::kUnavailable:
      return 503;
    default:
      return 500;
  }
}

}  // namespace

const PageFile* find_page_file(std::string_view path) {
  if (!path.starts_with('/')) return nullptr;
  const std::span<const PageFile> files = page_files();
  const std::string_view name = path == "/" ? "index.html" : path.substr(1);
  const auto found = std::ranges::find(files, name, &PageFile::name);
  return found == files.end() ? nullptr : &*found;
}

// A file's name stays the same from one release to the next, so the browser must ask each time.
Reply page_reply(const PageFile& file, bool gzip, std::string_view cached,
                 std::string_view policy) {
  Reply reply{.headers = fmt::format("Content-Type: {}\r\n"
                                     "ETag: W/\"{}\"\r\n"
                                     "Cache-Control: no-cache\r\n"
                                     "Vary: Accept-Encoding\r\n"
                                     "Content-Security-Policy: {}\r\n"
                                     "Referrer-Policy: same-origin\r\n"
                                     "X-Content-Type-Options: nosniff\r\n",
                                     content_type(file.name), file.hash, policy)};
  const std::string_view body = gzip ? file.gzipped : file.bytes;
  reply.length = body.size();
  if (cached.find(file.hash) != std::string_view::npos) {
    reply.status = 304;
    return reply;
  }
  if (gzip) reply.headers += "Content-Encoding: gzip\r\n";
  reply.built_in = body;
  return reply;
}

// It is private, or a proxy's cache would hand it out without a token.
Reply asset_reply(std::uint64_t size) {
  return {.headers = fmt::format("Content-Type: application/octet-stream\r\n"
                                 "Cache-Control: private, max-age=31536000, immutable\r\n{}",
                                 kInertHeaders),
          .length = size};
}

Reply text_reply(unsigned status, std::string_view text) {
  return {.status = status,
          .headers = fmt::format(
              "Content-Type: text/plain; charset=utf-8\r\nCache-Control: no-store\r\n{}",
              kInertHeaders),
          .length = text.size() + 1,
          .text = fmt::format("{}\n", text)};
}

Reply failure_reply(int code, std::string_view message) {
  Reply reply = text_reply(http_status(static_cast<api::StatusCode>(code)), message);
  if (reply.status == 401) reply.headers += "WWW-Authenticate: Bearer\r\n";
  return reply;
}

}  // namespace rigcast::web
