#pragma once

#include <imgui.h>

#include <functional>
#include <optional>
#include <string_view>

#include "common/model/joint.h"

// Menus and bars. As with widgets.h, whatever a user has named is shown as it is.
namespace rigcast::viewer::panels {

// Draws the row of that number, and returns whether it was clicked.
using MenuRow = std::function<bool(int)>;

// The rows of an open popup. Returns the one that was clicked, which closes the popup, as Esc does.
std::optional<int> menu_rows(int count, const MenuRow& draw_row);

// A field that shows `shown`, and opens on such rows.
std::optional<int> menu(const char* id, std::string_view shown, float width, int count,
                        const MenuRow& draw_row);

// Whether the pointer has just pressed the last item, or holds it and has moved.
bool pointer_worked_item();

// A bar from 0 to `value`, within `span`. Returns the value that the pointer has pulled it to.
std::optional<double> bar(const char* id, float width, double value, Range span,
                          std::string_view reading, bool enabled);

}  // namespace rigcast::viewer::panels
