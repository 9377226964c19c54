#include "common/base/error.h"
#include "common/wire/geometry.h"
#include "common/wire/rig.h"

namespace rigcast::wire {

ExampleSources read(const v1::MeshExamples& examples) {
  ExampleSources sources{.files = {examples.files().begin(), examples.files().end()},
                         .morph_targets = examples.morph_targets()};
  for (const v1::MeshExamples::ClipPoses& clip : examples.clips()) {
    if (!clip.times().empty() && clip.count() > 0) {
      refuse("give times or a count for the poses of clip '{}', not both", clip.name());
    }
    for (const double time_s : clip.times()) read(time_s, "an example's time");
    sources.clips.push_back(
        {clip.name(), {clip.times().begin(), clip.times().end()}, clip.count()});
  }
  return sources;
}

void write(const ExampleSources& sources, v1::MeshExamples& out) {
  out.mutable_files()->Add(sources.files.begin(), sources.files.end());
  for (const ExampleSources::ClipPoses& clip : sources.clips) {
    v1::MeshExamples::ClipPoses& written = *out.add_clips();
    written.set_name(clip.name);
    written.mutable_times()->Add(clip.times_s.begin(), clip.times_s.end());
    written.set_count(clip.count);
  }
  out.set_morph_targets(sources.morph_targets);
}

}  // namespace rigcast::wire
