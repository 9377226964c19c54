#pragma once

#include <filesystem>
#include <memory>

#include "viewer/render/picture.h"

namespace rigcast::viewer {

// Where the frames of a recording go. They are gathered in a hidden folder beside the destination,
// so that a recording which fails leaves nothing behind and spares an older file.
class FrameWriter {
 public:
  virtual ~FrameWriter() = default;

  virtual void add(const Picture& frame) = 0;
  virtual void finish() = 0;
};

// By the extension: .mp4 or .gif through ffmpeg, or .png, where walk.png means walk_0001.png and so
// on. Throws Error if the folder cannot be written or ffmpeg cannot be started.
std::unique_ptr<FrameWriter> open_frame_writer(const std::filesystem::path& file, PixelSize size,
                                               double fps);

// The nearest size that the file's format allows.
PixelSize recording_size(const std::filesystem::path& file, PixelSize wanted);

void write_png(const std::filesystem::path& file, const Picture& picture);

}  // namespace rigcast::viewer
