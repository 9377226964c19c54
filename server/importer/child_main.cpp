#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <new>

#include "common/base/text.h"
#include "common/formats/import.h"
#include "common/formats/import_clip.h"
#include "common/wire/rig.h"
#include "rigcast/internal/import.pb.h"
#include "server/importer/child_process.h"
#include "server/importer/framing.h"
#include "server/importer/landlock.h"

// Null unless a sanitizer's run-time library is linked in.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" [[gnu::weak]] void __sanitizer_set_death_callback(void (*callback)());
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" [[gnu::weak]] int __asan_report_present();
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" [[gnu::weak]] const char* __asan_get_report_description();

namespace rigcast::importer {
namespace {

// If the server has gone, there is no one to tell.
struct ServerSocket {
  static void write(std::string_view bytes) {
    while (!bytes.empty()) {
      const ssize_t sent = ::write(kChildSocket, bytes.data(), bytes.size());
      if (sent <= 0) _exit(EXIT_FAILURE);
      bytes.remove_prefix(sent);
    }
  }

  static std::string read(std::size_t count) {
    std::string bytes(count, '\0');
    for (std::size_t done = 0; done < count;) {
      const ssize_t got = ::read(kChildSocket, bytes.data() + done, count - done);
      if (got <= 0) _exit(EXIT_FAILURE);
      done += got;
    }
    return bytes;
  }
};

// AddressSanitizer ends a process that has grown too large without a report, and one that asks for
// too much at once with a report that says so.
bool is_past_sanitizers_cap() {
  if (__asan_report_present == nullptr) return false;
  if (__asan_report_present() == 0) return true;
  const std::string_view report = __asan_get_report_description();
  return report == "allocation-size-too-big" || report == "out-of-memory";
}

void confine(std::size_t memory_bytes) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const rlimit none{0, 0};
  setrlimit(RLIMIT_CORE, &none);
  // An exception would not do: parsers catch it, and report a damaged file.
  std::set_new_handler([] { _exit(kExitOutOfMemory); });
  if (__sanitizer_set_death_callback == nullptr) {
    const rlimit memory{memory_bytes, memory_bytes};
    setrlimit(RLIMIT_DATA, &memory);
    forbid_files();
    return;
  }
  forbid_files("/proc");  // A sanitizer reads its own memory use and threads there.
  __sanitizer_set_death_callback([] {
    if (is_past_sanitizers_cap()) _exit(kExitOutOfMemory);
  });
}

formats::Imported receive_and_import(ServerSocket& server) {
  const auto job = receive_message<internal::ImportJob>(server);
  files::Upload upload;
  for (std::uint64_t i = 0; i < job.file_count(); ++i) {
    auto file = receive_message<internal::ImportFile>(server);
    if (file.missing()) {
      upload.missing[file.name()].assign(file.tried().begin(), file.tried().end());
    } else {
      upload.contents[file.name()] = std::move(*file.mutable_content());
    }
  }
  if (!job.clip_host().empty()) {
    return formats::import_clip(upload, job.main_name(),
                                compile(wire::decode_structure(job.clip_host())));
  }
  const formats::ImportOptions options{.safety_limits = job.options().safety_limits(),
                                       .keep_gltf_axes = job.options().keep_gltf_axes()};
  if (job.has_examples()) {
    return formats::import_rig(upload, job.main_name(), wire::read(job.examples()), options);
  }
  if (!job.has_fragment()) return formats::import_rig(upload, job.main_name(), {}, options);
  return formats::import_fragment(
      upload, wire::decode_structure(job.fragment()),
      {.materials = {job.taken_materials().begin(), job.taken_materials().end()},
       .parts = {job.taken_parts().begin(), job.taken_parts().end()}},
      options);
}

void write_start_pose(const wire::StartPose& start, internal::ImportReport& report) {
  wire::require_utf8_names(start);
  *report.mutable_start_joints() = start.joints;
  report.mutable_start_deformations()->Assign(start.deformations.begin(), start.deformations.end());
}

void write_named_state(const formats::NamedState& state, internal::ImportedPose& out) {
  out.set_name(state.name);
  for (const auto& [name, numbers] : state.joints) {
    internal::ImportedPose::Joint& joint = *out.add_joints();
    joint.set_name(name);
    joint.mutable_numbers()->Assign(numbers.begin(), numbers.end());
  }
}

void serve_job() {
  ServerSocket server;
  internal::ImportReport report;
  wire::Blobs blobs;
  const auto report_failure = [&](ErrorCode code, std::string_view message) {
    constexpr std::size_t kMaxBytes = 2000;  // It has to fit in gRPC's trailing metadata.
    report.mutable_failure()->set_code(static_cast<int>(code));
    report.mutable_failure()->set_message(printable(message.substr(0, kMaxBytes)));
  };
  try {
    formats::Imported imported = receive_and_import(server);
    report.mutable_needed()->Assign(imported.needed.begin(), imported.needed.end());
    if (imported.needed.empty()) {
      blobs = wire::seal(imported.rig);
      report.set_structure(wire::encode_structure(imported.rig));
      report.mutable_warnings()->Assign(imported.warnings.begin(), imported.warnings.end());
      write_start_pose(imported.start_pose, report);
      for (const formats::NamedState& state : imported.named_states) {
        write_named_state(state, *report.add_named_poses());
      }
      report.set_blob_count(blobs.size());
    }
  } catch (const Error& error) {
    report_failure(error.code(), error.what());
  } catch (const std::bad_alloc&) {
    _exit(kExitOutOfMemory);
  } catch (const std::exception& error) {
    report_failure(ErrorCode::kInvalidArgument,
                   fmt::format("the model is damaged: its parser failed with {}", error.what()));
  }
  send_message(server, report);
  for (auto& [hash, bytes] : blobs) {
    internal::ImportFile blob;
    blob.set_name(hash);
    blob.set_content(std::move(bytes));
    send_message(server, blob);
  }
}

}  // namespace

std::optional<int> run_if_child(int argc, const char* const* argv) {
  if (argc != 3 || argv[1] != kChildFlag) return std::nullopt;
  confine(std::strtoull(argv[2], nullptr, 10));
  serve_job();
  return EXIT_SUCCESS;
}

}  // namespace rigcast::importer
