#include "common/formats/mjcf/constraints/contacts.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "common/formats/mjcf/constraints/entries.h"
#include "common/model/limits.h"

namespace rigcast::formats::mjcf {
namespace {

using BodyPair = std::pair<int, int>;  // The lower first.

BodyPair body_pair(int body, int other) { return std::minmax({body, other}); }

class ExclusionMaker {
 public:
  ExclusionMaker(Model& model, Reading& reading) : model_(model), reading_(reading) {}

  std::vector<Exclusion> make() {
    for_each_entry(model_, "contact", reading_, [&](Entry& entry) { read(entry); });
    gather_solid_bodies();
    warn_of_unchecked_pairs();
    if (filters_parents()) exclude_parents();
    exclude_by_masks();
    const bool has_world_node = !model_.world_is_empty();
    std::vector<Exclusion> exclusions;
    for (const auto& [body, other] : excluded_) {
      if (body == other || paired_.contains({body, other})) continue;
      if (body == kWorld && !has_world_node) continue;
      exclusions.push_back({model_.bodies[body].name, model_.bodies[other].name});
    }
    return exclusions;
  }

 private:
  void read(Entry& entry) {
    if (entry.element.tag() == "exclude") {
      const BodyPair pair = body_pair(entry.body("body1"), entry.body("body2"));
      if (entry.applies()) excluded_.insert(pair);
    } else if (entry.element.tag() == "pair") {
      const int first = entry.geom("geom1");
      const int second = entry.geom("geom2");
      if (!entry.applies()) return;
      model_.geoms[first].is_paired = model_.geoms[second].is_paired = true;
      const BodyPair pair = body_pair(model_.geoms[first].body, model_.geoms[second].body);
      paired_.emplace(pair, &entry.element);
    } else {
      reading_.warn(entry.element, "unknown elements are left out");
    }
  }

  void gather_solid_bodies() {
    for (const Geom& geom : model_.geoms) {
      if (!geom.collides()) continue;
      masks_[geom.body].type |= geom.mask.type;
      masks_[geom.body].affinity |= geom.mask.affinity;
    }
    movers_.resize(model_.bodies.size(), kWorld);
    roots_.resize(model_.bodies.size(), kWorld);
    for (int i = 1; i < std::ssize(movers_); ++i) {
      const Body& body = model_.bodies[i];
      movers_[i] = body.joints.empty() ? movers_[body.parent] : i;
      roots_[i] = body.parent == kWorld ? i : roots_[body.parent];
    }
  }

  [[nodiscard]] bool is_one_joint_below(int body, int other) const {
    const Body& mover = model_.bodies[movers_[body]];
    return roots_[body] == roots_[other] && mover.joints.size() == 1 &&
           model_.joints[mover.joints.front()].joint.kind != JointKind::kFree &&
           movers_[mover.parent] == movers_[other];
  }

  // A rig can exclude a pair, but cannot ask for one that the checker's own rules pass over.
  void warn_of_unchecked_pairs() {
    for (const auto& [pair, element] : paired_) {
      const auto [body, other] = pair;
      if (movers_[body] == movers_[other] || is_one_joint_below(body, other) ||
          is_one_joint_below(other, body)) {
        reading_.warn(*element,
                      "pairs with at most one joint between their bodies are not checked");
      }
    }
  }

  bool filters_parents() {
    bool filters = true;
    for (const Element* flag : model_.scopes.front().description->document->entries("option")) {
      if (flag->text("filterparent") != "disable") continue;
      reading_.warn(*flag,
                    "bodies one joint apart are not checked, although 'filterparent' is disabled");
      filters = false;
    }
    return filters;
  }

  // MuJoCo leaves out a body and its moving parent. The checker does so only across one joint.
  void exclude_parents() {
    std::map<int, std::vector<int>> solids_by_mover;
    for (const auto& solid : masks_) solids_by_mover[movers_[solid.first]].push_back(solid.first);
    for (const auto& [mover, solids] : solids_by_mover) {
      const Body& body = model_.bodies[mover];
      if (body.joints.size() < 2 || movers_[body.parent] == kWorld) continue;
      const auto above = solids_by_mover.find(movers_[body.parent]);
      if (above == solids_by_mover.end()) continue;
      if (excluded_.size() + solids.size() * above->second.size() > kMaxExclusions) {
        body.element->reject("the model excludes too many pairs; the most is {}", kMaxExclusions);
      }
      for (const int solid : solids) {
        for (const int other : above->second) excluded_.insert(body_pair(solid, other));
      }
    }
  }

  void exclude_by_masks() {
    constexpr std::size_t kMostBodies = 500;  // Their pairs grow as the square.
    const auto meets_first = [&](const auto& solid) {
      const ContactMask& first = masks_.begin()->second;
      return solid.second == first && first.meets(first);
    };
    if (std::ranges::all_of(masks_, meets_first)) return;
    if (masks_.size() > kMostBodies) {
      return reading_.warn(
          *model_.bodies[kWorld].element,
          fmt::format(
              "with more than {} solid bodies, 'contype' and 'conaffinity' exclude no pairs",
              kMostBodies));
    }
    for (auto one = masks_.begin(); one != masks_.end(); ++one) {
      for (auto other = std::next(one); other != masks_.end(); ++other) {
        if (movers_[one->first] != movers_[other->first] && !one->second.meets(other->second)) {
          excluded_.emplace(one->first, other->first);
        }
      }
    }
  }

  Model& model_;
  Reading& reading_;
  std::set<BodyPair> excluded_;
  std::map<BodyPair, const Element*> paired_;
  std::map<int, ContactMask> masks_;  // For each body that collides, the union of its geoms'.
  std::vector<int> movers_;           // For each body, the nearest at or above it that has a joint.
  std::vector<int> roots_;  // For each body, the one at or above it that stands in the world.
};

}  // namespace

std::vector<Exclusion> make_exclusions(Model& model, Reading& reading) {
  return ExclusionMaker(model, reading).make();
}

}  // namespace rigcast::formats::mjcf
