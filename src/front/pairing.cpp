#include "front/pairing.h"

#include <algorithm>

#include <fmt/format.h>

#include "front/read.h"
#include "ir/fingerprint.h"

namespace lanesmith::front {
namespace {

std::optional<ir::ValueId> argumentNamed(const ir::Function& function, const std::string& name) {
  const auto& arguments = function.body.arguments;
  const auto found =
      std::ranges::find(arguments, name, [&](ir::ValueId id) { return function.values[id].name; });
  return found == arguments.end() ? std::nullopt : std::optional(*found);
}

std::vector<ir::ValueInfo> onlyIn(const ir::Function& one, const ir::Function& other) {
  std::vector<ir::ValueInfo> own;
  for (const ir::ValueId argument : one.body.arguments) {
    if (!argumentNamed(other, one.values[argument].name)) own.push_back(one.values[argument]);
  }
  return own;
}

/// Has `function` also give each variable that only `other` changes, as it found it.
void addUnchanged(ir::Function& function, const ir::Function& other) {
  for (size_t i = 0; i < other.resultNames.size(); ++i) {
    const std::string& name = other.resultNames[i];
    if (name == kReturned || std::ranges::count(function.resultNames, name) > 0) continue;
    if (!argumentNamed(function, name))
      function.body.arguments.push_back(function.addValue(other.resultTypes[i], name));
    if (function.resultTypes.empty())
      function.body.ops.push_back({.name = "func.return", .location = function.location});
    const ir::ValueId value = argumentNamed(function, name).value();
    const auto isAfter = [&](const std::string& each) { return each != kReturned && each > name; };
    const auto place = std::ranges::find_if(function.resultNames, isAfter) - function.resultNames.begin();
    std::vector<ir::ValueId>& results = function.body.ops.back().operands;
    results.insert(results.begin() + place, value);
    function.resultTypes.insert(function.resultTypes.begin() + place, function.typeOf(value));
    function.resultNames.insert(function.resultNames.begin() + place, name);
  }
}

}  // namespace

bool isExtracted(const ir::Function& function) {
  return std::ranges::count(function.markers, kExtractedMarker) > 0;
}

std::optional<std::string> computedDifferently(const ir::Function& source, const ir::Function& target) {
  if (!isExtracted(source) || !isExtracted(target)) return std::nullopt;
  for (const ir::ValueId argument : source.body.arguments) {
    const ir::ValueInfo& own = source.values[argument];
    const std::optional<ir::ValueId> other = argumentNamed(target, own.name);
    if (other && target.values[*other].origin != own.origin) return own.name;
  }
  return std::nullopt;
}

bool isUnchanged(const ir::Function& source, const ir::Function& target) {
  const auto outline = [](const ir::Function& function) {
    std::vector<std::string> words = function.resultNames;
    for (const ir::ValueId argument : function.body.arguments)
      words.insert(words.end(), {function.values[argument].name, function.values[argument].origin});
    words.push_back(fingerprint(function));
    return words;
  };
  return outline(source) == outline(target);
}

void pairByName(ir::Function& source, ir::Function& target) {
  if (isExtracted(source) && isExtracted(target)) {
    addUnchanged(source, target);
    addUnchanged(target, source);
  }
  const std::vector<ir::ValueInfo> ofSource = onlyIn(source, target);
  const std::vector<ir::ValueInfo> ofTarget = onlyIn(target, source);
  const int extracted = (isExtracted(source) ? 1 : 0) + (isExtracted(target) ? 1 : 0);
  if (extracted == 0 || (extracted == 1 && !(ofSource.empty() && ofTarget.empty()))) return;
  const auto isPointer = [](const ir::ValueInfo& argument) {
    return argument.type.is(ir::Type::Kind::Pointer);
  };
  const auto lost = std::ranges::find_if(ofSource, isPointer);
  const auto gained = std::ranges::find_if(ofTarget, isPointer);
  if (lost != ofSource.end() && gained != ofTarget.end()) {
    throw Error(
        target.location,
        fmt::format("the arguments of these functions pair by name, but only the source has '{}' and only "
                    "the target has '{}'",
                    lost->name, gained->name));
  }
  for (const ir::ValueInfo& argument : ofTarget)
    source.body.arguments.push_back(source.addValue(argument.type, argument.name));
  std::vector<ir::ValueId> ordered;
  for (const ir::ValueId argument : source.body.arguments) {
    const ir::ValueInfo& wanted = source.values[argument];
    const std::optional<ir::ValueId> own = argumentNamed(target, wanted.name);
    ordered.push_back(own ? *own : target.addValue(wanted.type, wanted.name));
  }
  target.body.arguments = std::move(ordered);
}

}  // namespace lanesmith::front
