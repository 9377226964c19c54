#pragma once

#include <Eigen/Core>
#include <variant>

// What the user does, free of any window system. Places are as `ndc` in camera.h.
namespace rigcast::viewer {

enum class Button { kLeft, kMiddle, kRight };

struct PointerPress {
  Eigen::Vector2d ndc;
  Button button;
  bool shift = false;
  bool control = false;
};
struct PointerRelease {
  Button button;
};
struct PointerMove {
  Eigen::Vector2d ndc;
};
struct PointerLeave {};
struct Scroll {
  Eigen::Vector2d ndc;
  double notches;  // Positive is away from the user.
};
struct Typed {
  char32_t character;  // As the keyboard's layout gives it, with ASCII letters in lower case.
};

enum class Command {
  kCancel,
  kUndo,
  kRedo,
  kDelete,
  kSetKey,
  kPreviousFrame,
  kNextFrame,
  kPreviousKey,
  kNextKey,
  kCopy,
  kPaste,
  kPasteMirrored,
  kOpen,
  kSave
};

using InputEvent =
    std::variant<PointerPress, PointerRelease, PointerMove, PointerLeave, Scroll, Typed, Command>;

}  // namespace rigcast::viewer
