// The JSON fields that problems and tables share. Each reader throws a located `Error`.
#pragma once

#include <string>
#include <vector>

#include "rules/key.h"
#include "rules/recipe.h"
#include "support/json_reader.h"

namespace lanesmith::rules {

[[nodiscard]] const std::string& readChoice(const JsonValue& node,
                                            std::initializer_list<std::string_view> choices);
[[nodiscard]] const std::string& readName(const JsonValue& node);
[[nodiscard]] Operation readOperation(const JsonValue& node);
[[nodiscard]] int readLanes(const JsonValue& node);
[[nodiscard]] Home readHome(const JsonValue& node);
[[nodiscard]] Mask readMask(const JsonValue& node);
[[nodiscard]] Gaps readGaps(const JsonValue& node);
[[nodiscard]] int readAlignment(const JsonValue& node);
[[nodiscard]] int readOverRead(const JsonValue& node);

/// One entry of `types`: a type, or `{"from", "to", "rounding", "saturation"}`, each one value or a list.
[[nodiscard]] std::vector<Instance> readInstances(const JsonValue& node);
[[nodiscard]] std::vector<Output> readParameters(const JsonValue& node);
[[nodiscard]] std::vector<Step> readSteps(const JsonValue& node);
/// That of a general rule gives what its last step gives. That of a lane-wise rule is one op of VMI.
[[nodiscard]] Recipe readMatch(const JsonValue& node, const Key& key);

/// The items of a list, which may not be empty, or else `node` itself.
[[nodiscard]] std::vector<const JsonValue*> oneOrMore(const JsonValue& node);

}  // namespace lanesmith::rules
