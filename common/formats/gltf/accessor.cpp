#include <algorithm>
#include <cstring>
#include <limits>

#include "common/formats/gltf/document.h"
#include "common/model/limits.h"

namespace rigcast::formats {
namespace {

// Where a run of elements lies.
struct ElementRun {
  std::string_view bytes;
  std::size_t offset = 0;
  std::size_t stride = 0;  // 0 if they are packed.
  std::size_t count = 0;
  std::size_t width = 1;
  bool normalized = false;
};

template <class Component>
std::vector<double> read_components(const ElementRun& run) {
  const std::size_t element = run.width * sizeof(Component);
  const std::size_t stride = run.stride != 0 ? run.stride : element;
  if (run.count > 0 && (run.offset > run.bytes.size() ||
                        (run.count - 1) * stride + element > run.bytes.size() - run.offset)) {
    refuse("its {} elements run past the end of its buffer view", run.count);
  }
  std::vector<double> numbers(run.count * run.width);
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    Component value{};
    const std::size_t at = run.offset + i / run.width * stride + i % run.width * sizeof value;
    std::memcpy(&value, run.bytes.data() + at, sizeof value);
    numbers[i] = static_cast<double>(value);
    if (std::is_integral_v<Component> && run.normalized) {
      numbers[i] = std::max(numbers[i] / std::numeric_limits<Component>::max(), -1.0);
    }
  }
  return numbers;
}

std::vector<double> read_run(int component_type, const ElementRun& run) {
  switch (component_type) {
    case TINYGLTF_COMPONENT_TYPE_BYTE:
      return read_components<std::int8_t>(run);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE:
      return read_components<std::uint8_t>(run);
    case TINYGLTF_COMPONENT_TYPE_SHORT:
      return read_components<std::int16_t>(run);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT:
      return read_components<std::uint16_t>(run);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT:
      return read_components<std::uint32_t>(run);
    case TINYGLTF_COMPONENT_TYPE_FLOAT:
      return read_components<float>(run);
    default:
      refuse("{} is not a componentType", component_type);
  }
}

void apply_sparse(const tinygltf::Model& model, const tinygltf::Accessor& accessor,
                  std::size_t width, std::vector<double>& numbers) {
  const auto& sparse = accessor.sparse;
  const auto count = static_cast<std::size_t>(sparse.count);
  if (count > accessor.count) refuse("it has more sparse entries than elements");
  const std::vector<double> indices = read_run(
      sparse.indices.componentType, {.bytes = gltf_view_bytes(model, sparse.indices.bufferView),
                                     .offset = static_cast<std::size_t>(sparse.indices.byteOffset),
                                     .count = count});
  const std::vector<double> values = read_run(
      accessor.componentType, {.bytes = gltf_view_bytes(model, sparse.values.bufferView),
                               .offset = static_cast<std::size_t>(sparse.values.byteOffset),
                               .count = count,
                               .width = width,
                               .normalized = accessor.normalized});
  for (std::size_t i = 0; i < count; ++i) {
    if (!(indices[i] >= 0 && indices[i] < static_cast<double>(accessor.count))) {
      refuse("sparse index {} is not among its {} elements", indices[i], accessor.count);
    }
    std::copy_n(&values[i * width], width, &numbers[static_cast<std::size_t>(indices[i]) * width]);
  }
}

// Zeros take no room in a file, but they go with as many elements that do.
void require_backed_by_data(const tinygltf::Model& model, std::size_t count) {
  constexpr std::size_t kAlwaysAllowed = 1 << 20;
  if (count <= kAlwaysAllowed) return;
  const auto is_as_long = [&](const auto& buffer) { return buffer.data.size() >= count; };
  if (std::ranges::none_of(model.buffers, is_as_long)) {
    refuse("its {} elements have no data, and are more than any buffer could match", count);
  }
}

}  // namespace

std::string_view gltf_view_bytes(const tinygltf::Model& model, int view) {
  const tinygltf::BufferView& range = gltf_item(model.bufferViews, view, "buffer view");
  const auto& data = gltf_item(model.buffers, range.buffer, "buffer").data;
  if (range.byteOffset > data.size() || range.byteLength > data.size() - range.byteOffset) {
    refuse("buffer view {} runs past the end of its buffer", view);
  }
  return {reinterpret_cast<const char*>(data.data()) + range.byteOffset, range.byteLength};
}

int gltf_accessor_width(const tinygltf::Model& model, int accessor) {
  return tinygltf::GetNumComponentsInType(gltf_item(model.accessors, accessor, "accessor").type);
}

std::vector<double> read_gltf_accessor(const tinygltf::Model& model, int accessor, int width) {
  const tinygltf::Accessor& source = gltf_item(model.accessors, accessor, "accessor");
  return in_context("accessor", std::to_string(accessor), [&] {
    if (const int actual = gltf_accessor_width(model, accessor); actual != width) {
      refuse("its elements have {} numbers where {} are needed", actual, width);
    }
    // Without a buffer view, nothing else bounds the count.
    if (source.count > kMaxFileBytes / sizeof(float) / width) {
      refuse("its {} elements are more than a file may hold", source.count);
    }
    std::vector<double> numbers;
    if (source.bufferView < 0) {
      require_backed_by_data(model, source.count);
      numbers.resize(source.count * width);
    } else {
      numbers =
          read_run(source.componentType, {.bytes = gltf_view_bytes(model, source.bufferView),
                                          .offset = source.byteOffset,
                                          .stride = model.bufferViews[source.bufferView].byteStride,
                                          .count = source.count,
                                          .width = static_cast<std::size_t>(width),
                                          .normalized = source.normalized});
    }
    if (source.sparse.isSparse) apply_sparse(model, source, width, numbers);
    return numbers;
  });
}

}  // namespace rigcast::formats
