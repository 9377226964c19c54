#include "server/store/postgres/url.h"

#include <fmt/ranges.h>
#include <libpq-fe.h>

#include <algorithm>
#include <memory>
#include <string_view>

#include "common/base/error.h"
#include "common/base/text.h"

namespace rigcast::store::postgres {
namespace {

[[noreturn]] void refuse_url() {
  refuse(
      "the database's URL is malformed (it is not shown, since it may hold a password); write "
      "postgresql://USER@HOST:PORT/DATABASE, and put the password in PGPASSWORD or write its "
      "special characters as %XX");
}

Settings take_settings(PQconninfoOption* options) {
  const std::unique_ptr<PQconninfoOption, decltype(&PQconninfoFree)> owned(options, PQconninfoFree);
  Settings settings;
  for (; options != nullptr && options->keyword != nullptr; ++options) {
    if (options->val != nullptr && *options->val != '\0') settings[options->keyword] = options->val;
  }
  return settings;
}

// Given a password with a bare '/' or '@', libpq takes part of it for a host, a port or a database,
// which messages do quote.
bool may_spill_password(std::string_view text, const Settings& given) {
  if (text.starts_with("postgresql://") || text.starts_with("postgres://")) {
    text.remove_prefix(text.find("//") + 2);
    const std::size_t end_of_user = text.find_first_of("@/");
    if (end_of_user != std::string_view::npos && text[end_of_user] == '@') {
      text.remove_prefix(end_of_user + 1);
    }
    if (text.substr(0, text.find('?')).find('@') != std::string_view::npos) return true;
  }
  return std::ranges::any_of(given, [](const auto& setting) {
    const auto& [keyword, value] = setting;
    return keyword == "port"
               ? value.find_first_not_of("0123456789,") != std::string::npos
               : keyword != "password" && value.find("password=") != std::string::npos;
  });
}

std::vector<std::string> split_at_commas(const std::string& list) {
  std::vector<std::string> items(1);
  for (const char letter : list) {
    if (letter == ',') {
      items.emplace_back();
    } else {
      items.back() += letter;
    }
  }
  return items;
}

std::vector<Settings> split_by_host(const Settings& settings) {
  std::map<std::string, std::vector<std::string>> lists;
  std::size_t count = 1;
  for (const char* keyword : {"host", "hostaddr", "port"}) {
    if (!settings.contains(keyword)) continue;
    lists[keyword] = split_at_commas(settings.at(keyword));
    count = std::max(count, lists[keyword].size());
  }
  std::vector<Settings> hosts(count, settings);
  for (const auto& [keyword, list] : lists) {
    if (keyword == "port" && list.size() == 1) continue;
    if (list.size() != count) refuse_url();
    for (std::size_t i = 0; i < count; ++i) hosts[i][keyword] = list[i];
  }
  return hosts;
}

std::string describe_hosts(std::vector<Settings> hosts) {
  Settings& first = hosts.front();
  if (first.contains("service")) return "the service " + first["service"];
  std::vector<std::string> places;
  places.reserve(hosts.size());
  for (Settings& host : hosts) {
    std::string name = host["host"].empty() ? host["hostaddr"] : host["host"];
    if (name.find(':') != std::string::npos) name = fmt::format("[{}]", name);
    places.push_back(fmt::format("{}:{}", name.empty() ? "(local socket)" : name,
                                 host["port"].empty() ? "5432" : host["port"]));
  }
  return fmt::format("{}@{}/{}", first["user"], fmt::join(places, ","),
                     first["dbname"].empty() ? first["user"] : first["dbname"]);
}

}  // namespace

Url parse_url(const std::string& text) {
  PQconninfoOption* const parsed = PQconninfoParse(text.c_str(), nullptr);
  if (parsed == nullptr) refuse_url();
  Settings settings = take_settings(parsed);
  if (may_spill_password(text, settings)) refuse_url();

  Settings environment = take_settings(PQconndefaults());
  // What a service file says comes before the environment, and only libpq reads that.
  if (!settings.contains("service")) {
    for (const char* keyword : {"host", "hostaddr", "port", "user", "dbname"}) {
      if (environment.contains(keyword)) settings.emplace(keyword, environment[keyword]);
    }
  }
  const std::string& session = environment["target_session_attrs"];
  settings.insert({{"target_session_attrs", session == "any" ? "read-write" : session},
                   {"fallback_application_name", "rigcast-server"},
                   {"keepalives_idle", "10"},
                   {"keepalives_interval", "2"},
                   {"keepalives_count", "5"}});
  Url url{.hosts = split_by_host(settings)};
  url.description = printable(describe_hosts(url.hosts));
  return url;
}

}  // namespace rigcast::store::postgres
