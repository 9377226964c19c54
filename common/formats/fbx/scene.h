#pragma once

#include <Eigen/Core>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "common/formats/fbx/syntax/record.h"

// An FBX file's objects, and the connections that say what belongs to what.
namespace rigcast::formats::fbx {

// An object's named settings. Those that it lacks come from the file's template for its kind.
class Properties {
 public:
  Properties() = default;
  explicit Properties(const Record& owner, const Properties* defaults = nullptr);

  // Whether the object has it, and not just the template.
  [[nodiscard]] bool has_own(std::string_view name) const { return records_.contains(name); }

  [[nodiscard]] double number(std::string_view name, double fallback) const;
  [[nodiscard]] Eigen::Vector3d vector(std::string_view name, double fallback) const;
  [[nodiscard]] std::string_view text(std::string_view name) const;
  // One of `count` alternatives, numbered from 0. Throws for any other number.
  [[nodiscard]] int choice(std::string_view name, int fallback, int count) const;

 private:
  [[nodiscard]] const Record* find(std::string_view name) const;

  std::map<std::string_view, const Record*> records_;
  const Properties* defaults_ = nullptr;
};

struct Object;

struct Connection {
  const Object* object = nullptr;  // The one at the other end.
  std::string_view property;       // Of the owner. Empty if the member belongs to the whole of it.
};

struct Object {
  const Record& record;
  std::string_view kind;  // Such as "Model" or "Deformer".
  std::string_view type;  // Within the kind, such as "LimbNode" or "Skin".
  std::string name;       // Printable, but it may be empty or repeated.
  Properties properties;
  std::vector<Connection> members;  // In the file's order.
  std::vector<Connection> owners;

  // Those of a kind, and of a type if one is given, that belong to the whole object.
  [[nodiscard]] std::vector<const Object*> members_of(std::string_view member_kind,
                                                      std::string_view member_type = {}) const;
};

class Scene {
 public:
  // The bytes must outlive it.
  explicit Scene(std::string_view bytes);
  Scene(const Scene&) = delete;
  Scene& operator=(const Scene&) = delete;

  [[nodiscard]] const Document& document() const { return document_; }
  [[nodiscard]] const Properties& settings() const { return settings_; }
  [[nodiscard]] double ticks_per_s() const { return ticks_per_s_; }
  [[nodiscard]] double frame_s() const { return frame_s_; }

  // In the file's order.
  [[nodiscard]] std::vector<const Object*> all(std::string_view kind) const;
  // Null if there is none.
  [[nodiscard]] const Object* find(std::int64_t id) const;

 private:
  void read_objects();
  void read_connections();

  Document document_;
  Properties settings_;
  double ticks_per_s_;
  double frame_s_;
  std::map<std::string_view, Properties> templates_;
  std::vector<Object> objects_;
  std::map<std::int64_t, Object*> by_id_;
};

}  // namespace rigcast::formats::fbx
