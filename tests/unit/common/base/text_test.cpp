#include "common/base/text.h"

#include <gmock/gmock.h>

#include "common/base/number.h"
#include "tests/support/errors.h"

namespace rigcast {
namespace {

TEST(Text, DecodingDropsOnlyALeadingByteOrderMark) {
  EXPECT_EQ(decode_text("\uFEFFx\uFEFF"), "x\uFEFF");
  EXPECT_EQ(decode_text("\xEF\xBB"), "\xEF\xBB");
  EXPECT_EQ(decode_text("# caf\xE9"), "# caf\xE9");
  EXPECT_EQ(decode_text(""), "");
  EXPECT_REFUSED(decode_text(std::string_view("\xFF\xFEx\0", 4)), "save it as UTF-8");
}

TEST(Text, LinesEndInAnyOfThreeWays) {
  std::string_view text = "a\r\nb\rc\n\nd";
  for (const char* line : {"a", "b", "c", "", "d"}) EXPECT_EQ(take_line(text), line);
  EXPECT_EQ(text, "");
}

TEST(Text, ANumberIsWholeAndFinite) {
  EXPECT_EQ(to_number(" +1.5e1\t"), 15);
  for (const char* text : {"", "1,5", "1x", "+-1", "nan", "inf", "1e999"}) {
    EXPECT_EQ(to_number(text), std::nullopt) << text;
  }
}

}  // namespace
}  // namespace rigcast
