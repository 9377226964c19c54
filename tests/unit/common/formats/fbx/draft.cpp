#include "tests/unit/common/formats/fbx/draft.h"

#include <fmt/ranges.h>
#include <zlib.h>

#include <cmath>

#include "common/formats/fbx/syntax/record.h"

namespace rigcast::formats {
namespace {

double fbx_ticks(double time_s) { return std::round(time_s * 46'186'158'000.0); }

class BinaryFbxWriter {
 public:
  explicit BinaryFbxWriter(std::uint32_t version) : offset_bytes_(version >= 7500 ? 8 : 4) {
    put(version);
  }

  std::string write(const fbx::Record& root) && {
    struct Open {
      const fbx::Record* record;
      std::size_t start;
      std::size_t children_done;
    };
    for (std::vector<Open> open{{&root, 0, 0}}; !open.empty();) {
      Open& top = open.back();
      if (top.children_done < top.record->children.size()) {
        const fbx::Record& child = top.record->children[top.children_done++];
        open.push_back({&child, bytes_.size(), 0});
        put_head(child);
        continue;
      }
      if (top.children_done > 0) bytes_.append(3 * offset_bytes_ + 1, '\0');
      if (top.record != &root) patch(top.start, bytes_.size());
      open.pop_back();
    }
    return std::move(bytes_);
  }

 private:
  template <class Number>
  void put(Number number) {
    bytes_.append(reinterpret_cast<const char*>(&number), sizeof number);
  }

  void patch(std::size_t at, std::uint64_t number) {
    bytes_.replace(at, offset_bytes_, reinterpret_cast<const char*>(&number), offset_bytes_);
  }

  void put_head(const fbx::Record& record) {
    const std::size_t start = bytes_.size();
    bytes_.append(3 * offset_bytes_, '\0');
    put<std::uint8_t>(record.name.size());
    bytes_ += record.name;
    const std::size_t values_start = bytes_.size();
    for (const fbx::Value& value : record.values) {
      std::visit([&](const auto& each) { put_value(each, record.name); }, value);
    }
    patch(start + offset_bytes_, record.values.size());
    patch(start + 2 * offset_bytes_, bytes_.size() - values_start);
  }

  void put_value(std::int64_t number, std::string_view) {
    put('L');
    put(number);
  }

  void put_value(double number, std::string_view) {
    put('D');
    put(number);
  }

  void put_value(std::string_view given, std::string_view) {
    std::string text(given);
    if (const std::size_t colons = text.find("::"); colons != std::string::npos) {
      text = text.substr(colons + 2) + std::string("\0\1", 2) + text.substr(0, colons);
    }
    put('S');
    put<std::uint32_t>(text.size());
    bytes_ += text;
  }

  void put_value(const fbx::Array& array, std::string_view name) {
    const std::vector<double> numbers = fbx::ascii_numbers(array);
    if (name == "KeyAttrDataFloat") {
      put_array('f', std::vector<std::int32_t>(numbers.begin(), numbers.end()));
    } else {
      put_array('d', numbers);
    }
  }

  template <class Number>
  void put_array(char type, const std::vector<Number>& numbers) {
    uLongf size = compressBound(numbers.size() * sizeof(Number));
    std::string deflated(size, '\0');
    compress(reinterpret_cast<Bytef*>(deflated.data()), &size,
             reinterpret_cast<const Bytef*>(numbers.data()), numbers.size() * sizeof(Number));
    put(type);
    for (const std::size_t word : {numbers.size(), std::size_t{1}, size}) put<std::uint32_t>(word);
    bytes_.append(deflated, 0, size);
  }

  std::size_t offset_bytes_;
  std::string bytes_{"Kaydara FBX Binary  \0\x1A\0", 23};
};

}  // namespace

int FbxDraft::add(const std::string& kind, const std::string& name, const std::string& type,
                  const std::string& body, int owner, const std::string& property) {
  objects += fmt::format("{0}: {1}, \"{0}::{2}\", \"{3}\" {{\n{4}\n}}\n", kind, ++last_id, name,
                         type, body);
  connect(last_id, owner, property);
  return last_id;
}

void FbxDraft::connect(int member, int owner, const std::string& property) {
  connections += property.empty()
                     ? fmt::format("C: \"OO\",{},{}\n", member, owner)
                     : fmt::format("C: \"OP\",{},{}, \"{}\"\n", member, owner, property);
}

int FbxDraft::model(const std::string& name, const std::string& properties, int parent) {
  return add("Model", name, "LimbNode",
             fbx_properties(fbx_property("InheritType", "1") + properties), parent);
}

int FbxDraft::triangle(int owner, const std::string& more) {
  return add("Geometry", "", "Mesh",
             fbx_array("Vertices", {0, 0, 0, 1, 0, 0, 0, 1, 0}) +
                 fbx_array("PolygonVertexIndex", {0, 1, -3}) + more,
             owner);
}

int FbxDraft::take(const std::string& name, double start_s, double stop_s) {
  const std::string span = fmt::format(
      R"(P: "LocalStart", "KTime", "Time", "",{} P: "LocalStop", "KTime", "Time", "",{})",
      fbx_ticks(start_s), fbx_ticks(stop_s));
  return add("AnimationLayer", "base", "", "",
             add("AnimationStack", name, "", fbx_properties(span)));
}

int FbxDraft::curve(int layer, int object, const std::string& property,
                    const std::string& component, const std::vector<double>& times_s,
                    const std::vector<double>& values, const std::string& more) {
  const int node = add("AnimationCurveNode", "", "", "", layer);
  connect(node, object, property);
  std::vector<double> ticks(times_s.size());
  std::ranges::transform(times_s, ticks.begin(), fbx_ticks);
  return add("AnimationCurve", "", "",
             fbx_array("KeyTime", ticks) + fbx_array("KeyValueFloat", values) + more, node,
             "d|" + component);
}

std::string FbxDraft::text() const {
  return fmt::format("; FBX project file\n{}\nObjects: {{\n{}}}\nConnections: {{\n{}}}\n", head,
                     objects, connections);
}

Loaded FbxDraft::load(const Files& others) const { return formats::load("a.fbx", text(), others); }

std::string fbx_property(const std::string& name, const std::string& values) {
  return fmt::format("P: \"{}\", \"\", \"\", \"A\",{}\n", name, values);
}

std::string fbx_properties(const std::string& lines) { return "Properties70: {\n" + lines + "}\n"; }

std::string fbx_array(const std::string& name, const std::vector<double>& numbers) {
  return fmt::format("{}: *{} {{ a: {} }}\n", name, numbers.size(), fmt::join(numbers, ","));
}

std::string binary_fbx(const std::string& ascii, std::uint32_t version) {
  return BinaryFbxWriter(version).write(fbx::parse_ascii(ascii).root);
}

}  // namespace rigcast::formats
