#include "common/humanoid/body/bone_name.h"

#include <algorithm>
#include <vector>

#include "common/base/text.h"

namespace rigcast::humanoid {
namespace {

bool is_upper(char letter) { return letter >= 'A' && letter <= 'Z'; }
bool is_lower(char letter) { return letter >= 'a' && letter <= 'z'; }
bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

// "LThumb2_end" gives l, thumb and end.
std::vector<std::string> words_of(std::string_view name) {
  std::vector<std::string> words;
  std::size_t start = 0;
  for (std::size_t at = 0; at <= name.size(); ++at) {
    const char here = at < name.size() ? name[at] : ' ';
    const bool is_letter = is_upper(here) || is_lower(here);
    const bool starts_word =
        at > start && is_upper(here) &&
        (is_lower(name[at - 1]) || (at + 1 < name.size() && is_lower(name[at + 1])));
    if (is_letter && !starts_word) continue;
    if (at > start) words.push_back(lower_case(name.substr(start, at - start)));
    start = is_letter ? at : at + 1;
  }
  return words;
}

bool take_out(std::string& letters, std::string_view word) {
  const std::size_t at = letters.rfind(word);
  if (at != std::string::npos) letters.erase(at, word.size());
  return at != std::string::npos;
}

int number_after_finger(const std::string& lower_name) {
  constexpr std::string_view kFinger = "finger";
  const std::size_t at = lower_name.rfind(kFinger);
  if (at == std::string::npos) return -1;
  const char next = lower_name[at + kFinger.size()];
  return is_digit(next) ? next - '0' : -1;
}

}  // namespace

BoneName::BoneName(std::string_view name) {
  name.remove_prefix(name.find_last_of(":/|") + 1);
  finger_number_ = number_after_finger(lower_case(name));
  for (const std::string& word : words_of(name)) {
    if (word == "l" || word == "r") {
      side_ = word == "l" ? Side::kLeft : Side::kRight;
    } else {
      letters_ += word;
    }
  }
  if (take_out(letters_, "left")) {
    side_ = Side::kLeft;
  } else if (take_out(letters_, "right")) {
    side_ = Side::kRight;
  }
  for (const std::string_view suffix : {"link", "bend", "joint", "jnt", "bone"}) {
    if (letters_.ends_with(suffix)) letters_.resize(letters_.size() - suffix.size());
  }
}

int BoneName::match(Side side, std::initializer_list<std::string_view> words) const {
  const std::string initial = side == Side::kLeft ? "l" : "r";
  const auto* const found = std::ranges::find_if(words, [&](std::string_view word) {
    if (side_) return *side_ == side && letters_.ends_with(word);
    // In one case throughout, as in "lforearm", nothing sets the side's letter apart.
    return letters_ == initial + std::string(word) || letters_ == std::string(word) + initial;
  });
  return found == words.end() ? -1 : static_cast<int>(found - words.begin());
}

}  // namespace rigcast::humanoid
