#pragma once

#include <string>
#include <vector>

#include "tests/unit/common/formats/loading.h"

namespace rigcast::formats {

// An ASCII FBX file under construction. Each call that adds an object returns its identifier.
struct FbxDraft {
  int add(const std::string& kind, const std::string& name, const std::string& type,
          const std::string& body, int owner = 0, const std::string& property = "");
  void connect(int member, int owner, const std::string& property = "");

  // It inherits in the plain way unless its properties say otherwise.
  int model(const std::string& name, const std::string& properties = "", int parent = 0);
  // A triangle with corners at the origin and at 1 on x and y.
  int triangle(int owner, const std::string& more = "");
  // Returns its layer.
  int take(const std::string& name, double start_s, double stop_s);
  int curve(int layer, int object, const std::string& property, const std::string& component,
            const std::vector<double>& times_s, const std::vector<double>& values,
            const std::string& more = "");

  [[nodiscard]] std::string text() const;
  [[nodiscard]] Loaded load(const Files& others = {}) const;

  std::string head;
  std::string objects;
  std::string connections;
  int last_id = 0;
};

// One line of a list of properties, and the list itself.
std::string fbx_property(const std::string& name, const std::string& values);
std::string fbx_properties(const std::string& lines);
std::string fbx_array(const std::string& name, const std::vector<double>& numbers);

// The same records as a binary file, with deflated arrays.
std::string binary_fbx(const std::string& ascii, std::uint32_t version = 7400);

}  // namespace rigcast::formats
