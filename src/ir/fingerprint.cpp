#include "ir/fingerprint.h"

#include <algorithm>
#include <functional>

#include <fmt/ranges.h>

namespace lanesmith::ir {

std::string fingerprint(const Function& function) {
  std::string text;
  const auto addValues = [&](const std::vector<ValueId>& values) {
    for (const ValueId value : values) text += fmt::format(" {}:{}", value, spelling(function.typeOf(value)));
    text += ';';
  };
  const std::function<void(const Region&)> addRegion = [&](const Region& region) {
    text += '{';
    addValues(region.arguments);
    for (const Op& op : region.ops) {
      text += op.name;
      addValues(op.operands);
      addValues(op.results);
      for (const Attribute& attribute : op.attributes)
        std::visit([&](const auto& value) { text += fmt::format(" {}={}", attribute.name, value); },
                   attribute.value);
      std::ranges::for_each(op.regions, addRegion);
    }
    text += '}';
  };
  addRegion(function.body);
  return text;
}

}  // namespace lanesmith::ir
