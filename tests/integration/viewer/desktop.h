#pragma once

#include <memory>
#include <string>
#include <vector>

#include "harness/process.h"
#include "harness/server.h"
#include "render/picture.h"

namespace rigcast::test {

// An Xvfb of its own, filled by one real viewer window.
class Desktop {
 public:
  static constexpr viewer::PixelSize kSize{400, 300};

  Desktop(const Server& server, const std::vector<std::string>& viewer_arguments,
          viewer::PixelSize size = kSize);
  Desktop(const Desktop&) = delete;
  Desktop& operator=(const Desktop&) = delete;
  ~Desktop();

  [[nodiscard]] viewer::Picture capture() const;
  [[nodiscard]] std::string title() const;
  [[nodiscard]] long viewer_cpu_ticks() const;
  Finished xdotool(std::vector<std::string> arguments) const;

 private:
  viewer::PixelSize size_;
  Process xvfb_;
  ProcessOptions on_display_;
  std::unique_ptr<Process> viewer_;
};

}  // namespace rigcast::test
