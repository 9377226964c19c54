#pragma once

#include "common/formats/mjcf/document.h"

namespace rigcast::formats::mjcf {

// Warns of sections, and of attributes of the elements that are read, which MJCF does not have.
// MuJoCo refuses them, but they may be from a later version as well as misspelt.
void warn_of_unknown_words(const Document& document, Reading& reading);

}  // namespace rigcast::formats::mjcf
