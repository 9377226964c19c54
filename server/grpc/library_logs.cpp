#include "server/grpc/library_logs.h"

#include <google/protobuf/stubs/logging.h>
#include <grpc/support/log.h>

#include <string>
#include <string_view>

#include "server/api/call_log.h"

namespace rigcast::rpc {

void capture_library_logs() {
  gpr_set_log_function([](gpr_log_func_args* entry) {
    api::log_library("grpc", std::string_view(entry->message).starts_with("assertion failed"),
                     entry->message);
  });
  google::protobuf::SetLogHandler(
      [](google::protobuf::LogLevel level, const char*, int, const std::string& message) {
        api::log_library("protobuf", level == google::protobuf::LOGLEVEL_FATAL, message);
      });
}

}  // namespace rigcast::rpc
