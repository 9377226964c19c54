#pragma once

#include <libpq-fe.h>

#include <string>

#include "common/base/error.h"

namespace rigcast::store::postgres {

// One of libpq's messages, which may take several lines, as part of a sentence.
std::string one_line(const char* message);

// A statement's failure, for the user. Any code but kUnavailable means that it changed nothing.
// The message of kAborted from an append is the revision at which the rig is.
Error statement_error(const PGresult* result, const std::string& database);

// Whether the error is that of the storage limit or of a full disk, which collecting may cure.
bool is_short_of_room(const Error& error);

}  // namespace rigcast::store::postgres
