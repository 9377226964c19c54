#pragma once

namespace rigcast::viewer {

// An OpenGL 3.3 context that needs no display, current on this thread for as long as it lives.
class HeadlessContext {
 public:
  // Throws Error if EGL cannot give one.
  HeadlessContext();
  HeadlessContext(const HeadlessContext&) = delete;
  HeadlessContext& operator=(const HeadlessContext&) = delete;
  ~HeadlessContext();

 private:
  void* display_;  // An EGLDisplay and an EGLContext; this keeps EGL's header to one file.
  void* context_ = nullptr;
};

}  // namespace rigcast::viewer
