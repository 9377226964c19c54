// Not read through Assimp, which tells binary from text by the file's exact size and its first
// word, and so refuses spare bytes, odd headers and upper-case keywords.

#include "common/formats/stl/read.h"

#include <bit>
#include <cstring>
#include <numeric>

#include "common/base/error.h"
#include "common/formats/reading/joined_vertices.h"
#include "common/formats/reading/polygon.h"
#include "common/formats/reading/text.h"
#include "common/model/limits.h"

namespace rigcast::formats {
namespace {

static_assert(std::endian::native == std::endian::little, "binary STL is little-endian");

constexpr std::size_t kStlHeaderBytes = 84;  // The last four count the facets.
constexpr std::size_t kStlFacetBytes = 50;   // A normal, three corners and two spare bytes.

struct StlCorners {
  std::vector<float> positions;  // Of three corners for each triangle.
  std::string warning;
};

std::size_t stl_facet_count(std::string_view bytes) {
  std::uint32_t count = 0;
  std::memcpy(&count, &bytes[kStlHeaderBytes - sizeof count], sizeof count);
  return count;
}

// The count of any binary file that is within the limit on size ends in a zero byte.
bool is_binary_stl(std::string_view bytes) {
  if (bytes.size() < kStlHeaderBytes || bytes[kStlHeaderBytes - 1] != 0) return false;
  if (bytes.starts_with("\xFF\xFEs") || bytes.starts_with("\xFF\xFES")) {
    // UTF-16 text, or a header that was written as such.
    return stl_facet_count(bytes) <= bytes.size() / kStlFacetBytes;
  }
  // Some exporters pad the name in the first line of a text with zero bytes.
  return lower_case(bytes.substr(kStlHeaderBytes, 1024)).find("outer loop") == std::string::npos;
}

StlCorners read_binary_stl(std::string_view bytes) {
  StlCorners corners;
  std::size_t count = stl_facet_count(bytes);
  bytes.remove_prefix(kStlHeaderBytes);
  const std::size_t room = bytes.size() / kStlFacetBytes;
  if (count > room) refuse("it is cut short: its header counts {} facets, not {}", count, room);
  const std::string_view spare = bytes.substr(count * kStlFacetBytes);
  if (count < room && spare.find_first_not_of(spare.back()) != std::string_view::npos) {
    if (count == 0 && spare.size() % kStlFacetBytes == 0) {
      // Its exporter wrote to a stream, and could not go back.
      corners.warning =
          fmt::format("its header counts no facets, but {} follow and are used", room);
      count = room;
    } else {
      corners.warning =
          fmt::format("the {} bytes after the {} facets that its header counts are left out",
                      spare.size(), count);
    }
  }
  corners.positions.resize(9 * count);
  for (std::size_t facet = 0; facet < count; ++facet) {
    std::memcpy(&corners.positions[9 * facet], &bytes[facet * kStlFacetBytes + 3 * sizeof(float)],
                9 * sizeof(float));
  }
  return corners;
}

// Takes the words of an ASCII file. Only loops of vertices matter, so anything may stand between.
class StlText {
 public:
  void take(std::string_view word, bool starts_line) {
    const auto is = [word](std::string_view keyword) { return equal_ignoring_case(word, keyword); };
    if (numbers_due_ > 0) {
      take_coordinate(word);
    } else if (is("vertex") && (in_loop_ || starts_line)) {
      if (!in_loop_) refuse("a vertex stands outside 'outer loop' and 'endloop'");
      loop_.emplace_back(0, 0, 0);
      numbers_due_ = 3;
    } else if (loop_.empty()) {
      in_loop_ = is("loop") || is("outerloop");
      is_ended_ = is_ended_ || is("endsolid") || is("end");
    } else if (is("endloop") || is("end") || is("endfacet")) {
      end_loop();
    } else {
      refuse("expected vertex or endloop, not {}", excerpt(word));
    }
  }

  StlCorners finish() && {
    if (!loop_.empty()) refuse("it is cut short, within a facet");
    if (positions_.empty()) refuse("it is not a sound .stl file: it has no facets");
    return {std::move(positions_), is_ended_ ? "" : "it has no 'endsolid', so it may be cut short"};
  }

 private:
  void take_coordinate(std::string_view word) {
    const double number = parse_number(word);
    if (std::abs(number) > kMaxMagnitude) {
      refuse("{} is beyond the limit of {:g}", excerpt(word), kMaxMagnitude);
    }
    loop_.back()[3 - numbers_due_--] = static_cast<float>(number);
  }

  void end_loop() {
    if (loop_.size() < 3) refuse("a facet needs three vertices, not {}", loop_.size());
    for (const std::size_t corner : triangulate_polygon(loop_)) {
      positions_.insert(positions_.end(), loop_[corner].begin(), loop_[corner].end());
    }
    loop_.clear();
    in_loop_ = is_ended_ = false;
  }

  std::vector<float> positions_;
  std::vector<Eigen::Vector3f> loop_;
  int numbers_due_ = 0;
  bool in_loop_ = false;
  bool is_ended_ = false;
};

StlCorners read_ascii_stl(std::string_view text) {
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) text = text_of(text);
  StlText stl;
  for (int number = 1; !text.empty(); ++number) {
    std::string_view line = take_line(text);
    try {
      bool starts_line = true;
      for (auto word = take_word(line); !word.empty(); word = take_word(line)) {
        stl.take(word, starts_line);
        starts_line = false;
      }
    } catch (const Error& error) {
      refuse("line {}: {}", number, error.what());
    }
  }
  return std::move(stl).finish();
}

}  // namespace

MeshFile read_stl(const std::string& name, std::string_view bytes, Sources& sources) {
  StlCorners corners = is_binary_stl(bytes) ? read_binary_stl(bytes) : read_ascii_stl(bytes);
  if (!corners.warning.empty()) sources.warn(fmt::format("file '{}': {}", name, corners.warning));
  MeshFile file;
  if (corners.positions.empty()) return file;
  Primitive& primitive = file.mesh.primitives.emplace_back();
  primitive.positions = std::move(corners.positions);
  primitive.indices.resize(primitive.vertex_count());
  std::iota(primitive.indices.begin(), primitive.indices.end(), 0);
  join_identical_vertices(primitive);
  file.primitive_materials = {-1};
  return file;
}

}  // namespace rigcast::formats
