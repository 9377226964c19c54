#include "common/formats/reading/joined_vertices.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <span>
#include <unordered_set>

namespace rigcast::formats {
namespace {

// If NaN differed from itself, a damaged file's vertices would pile up in one bucket.
bool is_same_float(float a, float b) { return a == b || (std::isnan(a) && std::isnan(b)); }

}  // namespace

void join_identical_vertices(Primitive& primitive) {
  const std::size_t count = primitive.vertex_count();
  if (count == 0) return;
  const std::array arrays{&primitive.positions, &primitive.normals, &primitive.uvs,
                          &primitive.colors};
  const auto numbers_of = [count](std::vector<float>* array, std::size_t vertex) {
    const std::size_t width = array->size() / count;
    return std::span(*array).subspan(vertex * width, width);
  };
  const auto hash = [&](std::uint32_t vertex) {
    std::size_t sum = 0;
    for (std::vector<float>* array : arrays) {
      for (const float number : numbers_of(array, vertex)) {
        sum = 31 * sum + std::hash<float>()(number);
      }
    }
    return sum;
  };
  const auto equal = [&](std::uint32_t a, std::uint32_t b) {
    return std::ranges::all_of(arrays, [&](std::vector<float>* array) {
      return std::ranges::equal(numbers_of(array, a), numbers_of(array, b), is_same_float);
    });
  };

  // Each vertex moves to the place after those that are kept, and stays there if it is new.
  std::unordered_set<std::uint32_t, decltype(hash), decltype(equal)> kept(count / 2, hash, equal);
  std::vector<std::uint32_t> places(count);
  for (std::size_t vertex = 0; vertex < count; ++vertex) {
    const auto place = static_cast<std::uint32_t>(kept.size());
    for (std::vector<float>* array : arrays) {
      if (place == vertex) break;
      std::ranges::copy(numbers_of(array, vertex), numbers_of(array, place).begin());
    }
    places[vertex] = *kept.insert(place).first;
  }
  for (std::uint32_t& index : primitive.indices) index = places[index];
  for (std::vector<float>* array : arrays) array->resize(array->size() / count * kept.size());
}

}  // namespace rigcast::formats
