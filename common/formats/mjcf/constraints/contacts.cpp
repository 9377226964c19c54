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
    exclude_parents();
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
      paired_.insert(body_pair(model_.geoms[first].body, model_.geoms[second].body));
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
    for (int i = 1; i < std::ssize(movers_); ++i) {
      movers_[i] = model_.bodies[i].joints.empty() ? movers_[model_.bodies[i].parent] : i;
    }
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
  std::set<BodyPair> paired_;
  std::map<int, ContactMask> masks_;  // For each body that collides, the union of its geoms'.
  std::vector<int> movers_;           // For each body, the nearest at or above it that has a joint.
};

}  // namespace

std::vector<Exclusion> make_exclusions(Model& model, Reading& reading) {
  return ExclusionMaker(model, reading).make();
}

}  // namespace rigcast::formats::mjcf
