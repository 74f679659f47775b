#include "cost/scalars.h"

#include <algorithm>

#include <fmt/format.h>

namespace lanesmith::cost {

std::vector<int64_t> chooseScalars(const ir::Function& function, const Options& options,
                                   std::vector<std::string>& notes) {
  const std::vector<ir::ValueId>& arguments = function.body.arguments;
  std::vector<int64_t> scalars(arguments.size());
  std::vector<size_t> open;
  for (size_t position = 0; position < arguments.size(); ++position) {
    const ir::Type& type = function.typeOf(arguments[position]);
    if (const auto given = options.arguments.find(static_cast<int>(position));
        given != options.arguments.end()) {
      scalars[position] = given->second;
    } else if (isIntegerScalar(type)) {
      open.push_back(position);
    }
  }
  // Several lengths may belong to nested loops, and then they multiply.
  constexpr int64_t kOneOfSeveral = 128;
  const int64_t length =
      open.size() > 1 ? std::min(options.defaultInteger, kOneOfSeveral) : options.defaultInteger;
  for (const size_t position : open) {
    const ir::ValueInfo& argument = function.values[arguments[position]];
    const auto largest =
        static_cast<int64_t>(term::lowBits(std::max(1, ir::bits(argument.type.element) - 1)));
    scalars[position] = std::min(length, largest);
    const std::string name = argument.name.empty() ? std::to_string(position) : argument.name;
    notes.push_back(
        fmt::format("assumes {0} = {1}; give another value with --arg {0}=N", name, scalars[position]));
  }
  return scalars;
}

}  // namespace lanesmith::cost
