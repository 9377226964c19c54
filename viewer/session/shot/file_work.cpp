#include "viewer/session/shot/file_work.h"

#include <fmt/format.h>

#include "client/export.h"
#include "client/transfer.h"
#include "common/base/error.h"
#include "common/files/locate.h"
#include "rigcast/v1/playback_service.pb.h"
#include "viewer/session/shot/playhead.h"

namespace rigcast::viewer {
namespace {

std::string export_model(const client::Client& client, const v1::ExportRigRequest& request,
                         FileWork::Task& task, const std::stop_token& closing) {
  const std::stop_callback on_closing(closing, [&] { task.stop.request_stop(); });
  const std::string name = task.file.filename().string();
  try {
    const auto result =
        client::export_rig(client, task.file, request, {.stop = task.stop.get_token()});
    task.is_over = true;
    return with_warnings("Wrote " + task.file.string(), result.summary.warnings());
  } catch (const std::exception& error) {
    task.is_over = true;
    if (task.stop.stop_requested()) return fmt::format("Cancelled; {} was not written", name);
    refuse("{} was not written: {}", name, error.what());
  }
}

v1::AddClipResponse add_or_retarget(const client::Client& client, const std::filesystem::path& file,
                                    v1::AddClipRequest request,
                                    const client::CallOptions& options) {
  try {
    return client::add_clip(client, file, request, {.call = options});
  } catch (const client::RpcError& error) {
    const std::string_view reason = error.what();
    if (const std::size_t advice = reason.find("choose one with --clip");
        advice != std::string_view::npos)
      refuse("{}type one's name in Add clip. To browse them, open the file",
             reason.substr(0, advice));
    if (!request.retarget() || error.code() == grpc::UNAVAILABLE) throw;
    request.set_retarget(false);  // The file may be no body, such as a table of joint values.
    return client::add_clip(client, file, request, {.call = options});
  }
}

}  // namespace

void FileWork::write(const std::filesystem::path& file) {
  if (task() != nullptr) return session_.say("Another file is still being written", true);
  task_ = std::make_shared<Task>();
  task_->file = file;
  const std::string extension = files::extension_of(file.string());
  if (extension == ".png" || extension == ".mp4" || extension == ".gif") {
    to_draw_ = task_;
    return;
  }
  v1::ExportRigRequest request;
  request.set_rig(session_.rig());
  if (extension == ".bvh" && !session_.playhead().clip().empty()) {
    request.add_clips(session_.playhead().clip());
    request.set_frame_rate(session_.playhead().fps());
  }
  session_.run(
      [request, task = task_](const client::Client& client, const client::CallOptions& options) {
        return export_model(client, request, *task, options.stop);
      });
}

void FileWork::add_clip(const std::filesystem::path& file, const std::string& clip) {
  if (!session_.require_editing()) return;
  v1::AddClipRequest request;
  request.set_rig(session_.rig());
  request.set_retarget(session_.humanoid().body != nullptr);
  const std::string stem = clip.empty() ? file.stem().string() : clip;
  request.set_source_clip(clip);
  request.set_name(session_.skeleton()->clip_index.find(stem) < 0
                       ? stem
                       : unused_clip_name(*session_.skeleton(), (stem + " ").c_str()));
  session_.playhead().await(request.name());
  session_.say(fmt::format("Adding {}...", file.filename().string()));
  session_.run([request, file](const client::Client& client, const client::CallOptions& options) {
    const v1::AddClipResponse reply = add_or_retarget(client, file, request, options);
    v1::PlayRequest play;
    play.set_rig(request.rig());
    play.set_clip(request.name());
    play.set_paused(true);
    client.call<v1::PlayResponse>(play, options);
    return with_warnings("Added the clip " + request.name(), reply.warnings());
  });
}

}  // namespace rigcast::viewer
