#include "cli/witness.h"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "cli/arguments.h"
#include "numeric/values.h"
#include "support/files.h"

namespace lanesmith::cli {

std::string writeWitness(const std::string& folder, const ir::Function& source,
                         const prove::Counterexample& witness) {
  const auto save = [&](const std::string& name, const std::vector<uint8_t>& bytes) {
    const std::string path = fmt::format("{}/{}.bin", folder, name);
    writeFile(path, std::string(bytes.begin(), bytes.end()));
    return path;
  };
  // By position, since the two programs may name their arguments differently.
  std::vector<std::string> options;
  for (int position = 0; position < std::ssize(witness.inputs); ++position) {
    const ir::Type& type = source.argumentType(position);
    const exec::Datum& input = witness.inputs[position];
    const std::string value = type.is(ir::Type::Kind::Scalar)
                                  ? numeric::formatValue(type.element, input.scalar)
                                  : "@" + save(fmt::format("arg{}", position), input.bytes);
    options.insert(options.end(), {"--arg", fmt::format("{}={}", position, value)});
  }
  if (!witness.unifiedBuffer.empty())
    options.insert(options.end(), {"--ub", save("ub", witness.unifiedBuffer)});
  for (const auto& [name, value] : witness.scalars) {
    if (name == "block_num" && !lookUpArgument(source, name))
      options.insert(options.end(), {"--blocks", value});
  }
  const nlohmann::ordered_json index{{"version", 1}, {"run", options}};
  writeFile(folder + "/witness.json",
            index.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + "\n");
  return fmt::format("{}", fmt::join(options, " "));
}

}  // namespace lanesmith::cli
