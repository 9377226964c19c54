#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace rigcast::viewer::panels {

// Asks for a file to read or write. It stays in the folder that it was last in.
class FileDialog {
 public:
  struct Question {
    std::string title;
    // Those that a file to write may have; the first is added to a name without one. None means a
    // model to read.
    std::vector<std::string> extensions;
    std::string name;  // The one that is offered.
    bool asks_clip = false;
  };

  void open(Question question);
  [[nodiscard]] bool is_open() const { return question_.has_value(); }
  // Gives the file once, as it closes.
  std::optional<std::filesystem::path> draw();
  [[nodiscard]] std::string clip() const { return clip_.data(); }
  // Those that were typed for the file that draw() gave. They are kept for the next xacro file.
  [[nodiscard]] std::vector<std::string> xacro_arguments() const;

 private:
  struct Entry {
    bool is_file = false;
    std::string name;

    auto operator<=>(const Entry&) const = default;
  };

  void enter(const std::filesystem::path& folder);
  void set_name(const std::string& name);
  [[nodiscard]] bool suits(const std::string& name) const;
  [[nodiscard]] std::filesystem::path named_file() const;
  [[nodiscard]] bool names_xacro() const;
  void draw_entries();
  bool draw_extra_field();
  bool accept(const std::filesystem::path& file);

  std::optional<Question> question_;
  std::vector<std::string> extensions_;
  std::filesystem::path folder_ = ".";
  std::vector<Entry> entries_;
  std::array<char, 1024> name_{};
  std::array<char, 256> clip_{};
  std::array<char, 1024> xacro_arguments_{};
  std::string complaint_;
  std::filesystem::path to_replace_;  // The user has been told that it exists.
  bool takes_focus_ = false;
};

}  // namespace rigcast::viewer::panels
