#include "server/store/postgres/errors.h"

#include <optional>
#include <string_view>

#include "common/base/text.h"
#include "server/store/common/upkeep.h"

namespace rigcast::store::postgres {
namespace {

constexpr std::string_view kRigLimitAdvice = "rigs; delete one first";

std::string error_field(const PGresult* result, int field) {
  return one_line(PQresultErrorField(result, field));
}

// Those that the functions in sql/ raise.
std::optional<Error> refusal(const std::string& state, const std::string& detail) {
  const auto error = [&](ErrorCode code, fmt::format_string<const std::string&> format) {
    return Error(code, fmt::format(format, detail));
  };
  if (state == "RC001") return storage_limit_error(std::stoull(detail));
  if (state == "RC002") {
    return Error(ErrorCode::kResourceExhausted,
                 fmt::format("the server holds its limit of {} {}", detail, kRigLimitAdvice));
  }
  if (state == "RC003")
    return error(ErrorCode::kNotFound, "no asset '{}' is stored; upload it again");
  if (state == "RC004") return Error(ErrorCode::kAborted, detail);
  if (state == "RC005")
    return Error(ErrorCode::kUnavailable, "the upload was interrupted; try again");
  if (state == "RC006") {
    return error(ErrorCode::kAlreadyExists,
                 "the database already has a rig named '{}'; use another database, or delete "
                 "that rig from the folder");
  }
  if (state == "RC007") {
    return error(ErrorCode::kAlreadyExists,
                 "the database has had a rig named '{}', whose revisions would go back; use "
                 "another database, or delete that rig from the folder");
  }
  if (state == "RC008") {
    return error(ErrorCode::kAlreadyExists,
                 "a running server holds the name '{}'; restart that server, and try again");
  }
  if (state == "RC009")
    return Error(ErrorCode::kAborted, "the shares changed meanwhile; try again");
  return std::nullopt;
}

// By the appendix "PostgreSQL Error Codes" of its manual.
ErrorCode code_of_state(const std::string& state) {
  if (state == "53100") return ErrorCode::kResourceExhausted;
  if (state == "54000") return ErrorCode::kInvalidArgument;  // Such as a name too long to index.
  if (state == "XX001" || state == "XX002") return ErrorCode::kDataLoss;
  if (state == "42501") return ErrorCode::kFailedPrecondition;  // The role lacks a privilege.
  return ErrorCode::kUnavailable;
}

}  // namespace

std::string one_line(const char* message) {
  std::string line;
  std::string_view rest = message == nullptr ? "" : message;
  for (std::string_view word = take_word(rest); !word.empty(); word = take_word(rest)) {
    if (!line.empty()) line += ' ';
    line += word;
  }
  return printable(line);
}

Error statement_error(const PGresult* result, const std::string& database) {
  // Anything worse ends the session, and may come after the commit.
  if (error_field(result, PG_DIAG_SEVERITY_NONLOCALIZED) != "ERROR") {
    return {ErrorCode::kUnavailable, fmt::format("the database at {} cannot be reached: {}",
                                                 database, one_line(PQresultErrorMessage(result)))};
  }
  const std::string state = error_field(result, PG_DIAG_SQLSTATE);
  return refusal(state, error_field(result, PG_DIAG_MESSAGE_DETAIL))
      .value_or(
          Error(code_of_state(state), fmt::format("the database at {} failed: {}", database,
                                                  error_field(result, PG_DIAG_MESSAGE_PRIMARY))));
}

bool is_short_of_room(const Error& error) {
  return error.code() == ErrorCode::kResourceExhausted &&
         !std::string_view(error.what()).ends_with(kRigLimitAdvice);
}

}  // namespace rigcast::store::postgres
