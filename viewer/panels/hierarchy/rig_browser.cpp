#include "viewer/panels/hierarchy/rig_browser.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "viewer/panels/widgets/widgets.h"
#include "viewer/session/polled_lists.h"

namespace rigcast::viewer::panels {
namespace {

// A search may have matched the joint's name, so that is shown then.
std::string_view node_note(const Session& session, const SkeletonNode& node, bool searching) {
  if (searching && node.joint >= 0) {
    const std::string& joint = session.skeleton()->joints[node.joint].name;
    if (joint != node.name) return joint;
  }
  if (session.has_pin(node.name)) return "pinned";
  if (node.joint >= 0 &&
      session.locked_joints().contains(session.skeleton()->joints[node.joint].name)) {
    return "locked";
  }
  return session.has_pin(Session::pole_name(node.name)) ? "pole" : "";
}

void draw_join_command(const std::string& command) {
  paragraph("Your work is kept when the window closes. Others on this machine can join:");
  // ImGui would break the line within the address.
  const std::size_t last_word = command.rfind(' ') + 1;
  const bool fits = width_of(command) <= ImGui::GetContentRegionAvail().x;
  text(fits ? command : std::string(command).insert(last_word, "\n    "));
  if (button("Copy command", "")) ImGui::SetClipboardText(command.c_str());
}

void draw_fold(ImVec2 middle, bool folded) {
  const float r = em(0.24F);
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  const auto [x, y] = middle;
  if (folded) {
    canvas.AddTriangleFilled({x - r, y - r}, {x + r, y}, {x - r, y + r}, theme::kQuietText);
  } else {
    canvas.AddTriangleFilled({x - r, y - r}, {x + r, y - r}, {x, y + r}, theme::kQuietText);
  }
}

}  // namespace

void RigBrowser::draw(Session& session) {
  draw_rigs(session);
  if (session.skeleton() == nullptr) return;
  ImGui::Separator();
  draw_hierarchy(session);
}

void RigBrowser::draw_rigs(Session& session) {
  heading("Rigs");
  const auto& rigs = session.lists().rigs;
  if (rigs.empty()) {
    paragraph("None to show.");
  } else {
    int reveal = -1;
    const auto shown = std::ranges::find(rigs, session.rig(), &PolledLists::ListedRig::name);
    if (shown != rigs.end() && std::exchange(revealed_rig_, shown->name) != shown->name) {
      reveal = shown - rigs.begin();
    }
    const float pitch = ImGui::GetFrameHeight() + 2;
    const float height = std::min({pitch * std::ssize(rigs), 0.3F * ImGui::GetWindowHeight(),
                                   0.2F * ImGui::GetIO().DisplaySize.y});
    list("rigs", std::ssize(rigs), height, reveal, [&](int i) {
      const int joints = rigs[i].joint_count;
      const std::string note =
          rigs[i].damaged ? "damaged" : fmt::format("{} joint{}", joints, joints == 1 ? "" : "s");
      if (row(rigs[i].name, {.note = note, .selected = rigs[i].name == session.rig()})) {
        session.switch_rig(rigs[i].name);
      }
    });
  }
  if (!session.join_command().empty()) draw_join_command(session.join_command());
}

void RigBrowser::draw_hierarchy(Session& session) {
  heading("Hierarchy");
  outline_.follow(session.state()->skeleton);
  ImGui::SetNextItemWidth(-1);
  text_field("search", "Search nodes and joints", search_, ImGuiInputTextFlags_AutoSelectAll);
  outline_.search(search_.data());

  const int selected = session.selected_node();
  const bool newly_selected = std::exchange(revealed_node_, selected) != selected && selected >= 0;
  const int reveal = newly_selected ? outline_.reveal(selected) : -1;
  const std::vector<int>& rows = outline_.rows();
  if (rows.empty() && outline_.searching()) paragraph("Nothing matches.");

  // Deep chains stop stepping in, to leave room for their names.
  const float deepest = 0.4F * ImGui::GetContentRegionAvail().x;
  int to_fold = -1;
  list("nodes", std::ssize(rows), 0, reveal, [&](int i) {
    const float indent = std::min(em(0.5F) * outline_.depth(rows[i]), deepest) + em(0.9F);
    if (draw_node(session, rows[i], outline_.searching() ? 0 : indent)) to_fold = rows[i];
  });
  if (to_fold >= 0) outline_.toggle_fold(to_fold);
}

bool RigBrowser::draw_node(Session& session, int node, float indent) {
  const SkeletonNode& described = session.skeleton()->nodes[node];
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const bool clicked = row(session.short_name(described.name),
                           {.note = node_note(session, described, outline_.searching()),
                            .selected = std::ranges::count(session.selected_nodes(), node) > 0,
                            .indent = indent});
  if (!outline_.searching() && described.subtree_end > node + 1) {
    draw_fold({corner.x + indent - em(0.3F), corner.y + ImGui::GetFrameHeight() / 2},
              outline_.folded(node));
    if (clicked && ImGui::GetMousePos().x < corner.x + indent + em(0.2F)) return true;
  }
  if (clicked && ImGui::GetIO().KeyCtrl) {
    session.toggle_selected(node);
  } else if (clicked) {
    session.select(node);
  }
  return false;
}

}  // namespace rigcast::viewer::panels
