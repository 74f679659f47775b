// Values as text.
#include "numeric/values.h"

#include "harness/catch.h"

namespace lanesmith::numeric {
namespace {

using enum ir::Element;

TEST_CASE("a printed value reads back") {
  for (int index = 0; index <= static_cast<int>(BF16x2); ++index) {
    const auto element = static_cast<ir::Element>(index);
    std::string wrong;
    for (const uint64_t bits : interestingValues(element)) {
      if (parseValue(element, formatValue(element, bits)) != bits) wrong += formatValue(element, bits) + " ";
    }
    INFO(spelling(element));
    CHECK_THAT(wrong, Catch::Matchers::Equals(""));
  }
  CHECK(formatValue(F32, 0x3dcccccd) == "0.1");
  CHECK(formatValue(E4M3, 0xfe) == "-448.0");
  CHECK(formatValue(F32, 0x7f800001) == "nan:0x7f800001");
}

TEST_CASE("a value out of range is refused") {
  CHECK(parseValue(I8, "255") == 0xff);
  CHECK(parseValue(I8, "-128") == 0x80);
  for (const char* text : {"128", "-129", "0x100", "1.0", "", "--1", "1 "}) CHECK_FALSE(parseValue(S8, text));
  for (const char* text : {"1e5", "nan:0x3c00", "1,2", "one"}) CHECK_FALSE(parseValue(F16, text));
  CHECK_FALSE(parseValue(U32, "-1"));
  CHECK_FALSE(parseValue(E4M3, "inf"));
}

}  // namespace
}  // namespace lanesmith::numeric
