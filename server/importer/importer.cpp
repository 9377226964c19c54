#include "server/importer/importer.h"

#include <algorithm>
#include <iterator>

#include "common/files/locate.h"
#include "common/wire/rig.h"
#include "rigcast/internal/import.pb.h"
#include "server/importer/child_process.h"
#include "server/importer/framing.h"

namespace rigcast::importer {
namespace {

void send_job(ChildProcess& child, internal::ImportJob& job, const files::Upload& upload) {
  job.set_file_count(upload.contents.size() + upload.missing.size());
  send_message(child, job);
  for (const auto& [name, content] : upload.contents) {
    internal::ImportFile file;
    file.set_name(name);
    file.set_content(content);
    send_message(child, file);
  }
  for (const auto& [name, tried] : upload.missing) {
    internal::ImportFile file;
    file.set_name(name);
    file.set_missing(true);
    file.mutable_tried()->Assign(tried.begin(), tried.end());
    send_message(child, file);
  }
}

formats::NamedState named_state_of(const internal::ImportedPose& pose) {
  formats::NamedState state{.name = pose.name()};
  state.joints.reserve(pose.joints_size());
  for (const internal::ImportedPose::Joint& joint : pose.joints()) {
    state.joints.emplace_back(joint.name(),
                              std::vector(joint.numbers().begin(), joint.numbers().end()));
  }
  return state;
}

Result run_job(internal::ImportJob& job, const files::Upload& upload, const Options& options) {
  job.mutable_options()->set_safety_limits(options.reading.safety_limits);
  job.mutable_options()->set_keep_gltf_axes(options.reading.keep_gltf_axes);
  ChildProcess child(options);
  send_job(child, job, upload);
  const auto report = receive_message<internal::ImportReport>(child);
  if (report.has_failure()) {
    throw Error(static_cast<ErrorCode>(report.failure().code()), report.failure().message());
  }
  Result result{.needed = {report.needed().begin(), report.needed().end()}};
  if (!result.needed.empty()) return result;
  result.rig = wire::decode_structure(report.structure());
  result.start_pose = {report.start_joints(),
                       {report.start_deformations().begin(), report.start_deformations().end()}};
  std::ranges::transform(report.named_poses(), std::back_inserter(result.named_states),
                         named_state_of);
  result.warnings.assign(report.warnings().begin(), report.warnings().end());
  for (std::uint64_t i = 0; i < report.blob_count(); ++i) {
    auto blob = receive_message<internal::ImportFile>(child);
    result.blobs[blob.name()] = std::move(*blob.mutable_content());
  }
  return result;
}

}  // namespace

Result import_rig(const files::Upload& upload, const std::string& main_name,
                  const Options& options) {
  internal::ImportJob job;
  job.set_main_name(main_name);
  return run_job(job, upload, options);
}

Result import_deformable(const files::Upload& upload, const std::string& main_name,
                         const ExampleSources& examples, const Options& options) {
  internal::ImportJob job;
  job.set_main_name(main_name);
  wire::write(examples, *job.mutable_examples());
  return run_job(job, upload, options);
}

Result import_fragment(const files::Upload& upload, Rig fragment, const Rig& host,
                       const Options& options) {
  wire::Blobs own_blobs = wire::seal(fragment);
  internal::ImportJob job;
  job.set_fragment(wire::encode_structure(fragment));
  for (const Material& material : host.materials) job.add_taken_materials(material.name);
  for (const Part& part : host.parts) job.add_taken_parts(part.name);
  Result result = run_job(job, upload, options);
  if (result.needed.empty()) result.blobs.merge(own_blobs);
  return result;
}

Result import_clip(const files::Upload& upload, const std::string& main_name, const Rig& host,
                   const Options& options) {
  internal::ImportJob job;
  job.set_main_name(main_name);
  job.set_clip_host(wire::encode_structure(host));
  return run_job(job, upload, options);
}

Result import_file(const std::filesystem::path& path, const Options& options) {
  const std::string main_name = path.filename().string();
  files::Upload upload{.contents = {{main_name, files::read_model(path)}}};
  files::Locator locator(path.parent_path());
  locator.follow_link(path);
  while (true) {
    Result result = import_rig(upload, main_name, options);
    if (result.needed.empty()) return result;
    locator.fetch(result.needed, upload);
  }
}

}  // namespace rigcast::importer
