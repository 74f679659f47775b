#include "prove/question.h"

#include <algorithm>
#include <cctype>
#include <utility>

#include <fmt/format.h>

#include "exec/naming.h"
#include "exec/values.h"
#include "ir/op_kind.h"
#include "prove/placement.h"
#include "support/text.h"

namespace lanesmith::prove {
namespace {

using Kind = ir::Type::Kind;
using Types = std::span<const ir::Type>;

/// Proofs cover launches of up to this many blocks.
constexpr int kBlocks = 1024;
/// Further integers that are loaded from memory count as data.
constexpr size_t kMostFields = 24;

bool interchangeable(const ir::Type& a, const ir::Type& b) {
  if (a.kind != b.kind) return false;
  if (a.is(Kind::Pointer)) return a.space == b.space;
  if (a.is(Kind::Scalar)) return a.element == b.element || (isInteger(a.element) && isInteger(b.element));
  return exec::shapeOf(a).count == exec::shapeOf(b).count;
}

/// How many of `others` hold `logical`; 0 if they do not.
int holders(const ir::Type& logical, Types others) {
  const Kind physical = logical.is(Kind::LogicalVector) ? Kind::Register : Kind::Mask;
  if (!isLogical(logical) || !others[0].is(physical)) return 0;
  const int count = ir::registerCount(laidOut(logical, others[0]));
  if (count > std::ssize(others)) return 0;
  return std::ranges::all_of(others.first(count), [&](const ir::Type& type) { return type.is(physical); })
             ? count
             : 0;
}

std::vector<Pair> pairUp(std::string_view what, Types source, Types target, const Location& where) {
  std::vector<Pair> pairs;
  Pair next;
  while (next.source < std::ssize(source) && next.target < std::ssize(target)) {
    const ir::Type& a = source[next.source];
    const ir::Type& b = target[next.target];
    next.targetCount = isLogical(a) && !isLogical(b) ? holders(a, target.subspan(next.target)) : 1;
    next.sourceCount = isLogical(b) && !isLogical(a) ? holders(b, source.subspan(next.source)) : 1;
    if (next.sourceCount == 0 || next.targetCount == 0 ||
        (isLogical(a) == isLogical(b) && !interchangeable(a, b))) {
      throw Error(where, fmt::format("{} {} of the source is {}, which does not pair with the target's {}",
                                     what, next.source, spelling(a), spelling(b)));
    }
    pairs.push_back(next);
    next = {.source = next.source + next.sourceCount, .target = next.target + next.targetCount};
  }
  if (next.source < std::ssize(source) || next.target < std::ssize(target)) {
    throw Error(where, fmt::format("the source has {} and the target has {}, so they do not pair",
                                   counted(std::ssize(source), what), target.size()));
  }
  return pairs;
}

/// What both types can hold. Two unsigned 64-bit integers range over all bit patterns, as signed values.
Range sharedRange(ir::Element a, ir::Element b) {
  const Range both = valuesOf(a).intersect(valuesOf(b));
  return both.within(signedRange(64)) ? both : signedRange(64);
}

bool asksForBlocks(const ir::Function& function) {
  bool found = false;
  walk(function.body, [&](const ir::Op& op) { found |= ir::isA(op.name, ir::OpKind::BlockQuery); });
  return found;
}

}  // namespace

Question::Question(const exec::Program& first, const exec::Program* second, Options given)
    : source(&first), target(second), options(std::move(given)) {
  const ir::Function& other = (second != nullptr ? *second : first).function();
  const std::vector<ir::Type> ours = function().argumentTypes();
  const std::vector<ir::Type> theirs = other.argumentTypes();
  arguments = pairUp("argument", ours, theirs, other.location);
  results = pairUp("result", function().resultTypes, other.resultTypes, other.location);
  for (const Pair& pair : arguments) {
    if (ours[pair.source].is(Kind::Align))
      throw Error(function().location, "an align state cannot be an argument");
    if (!isIntegerScalar(ours[pair.source])) continue;
    Parameter parameter{exec::nameOf(function(), pair.source), pair.source,
                        sharedRange(ours[pair.source].element, theirs[pair.target].element)};
    parameter.type = ours[pair.source].element;
    const auto constraint = options.arguments.find(pair.source);
    if (constraint != options.arguments.end() && constraint->second.range) {
      Range wanted{constraint->second.range->first, constraint->second.range->second};
      if (ours[pair.source].element == ir::Element::I1)
        wanted = {wanted.low != 0 && wanted.high != 0, wanted.low != 0 || wanted.high != 0};
      const Range asked = wanted.intersect(sharedRange(parameter.type, parameter.type));
      parameter.range = parameter.range.intersect(wanted);
      if (parameter.range.size() > 0 && asked != parameter.range)
        parameter.lost = static_cast<int64_t>(asked.high > parameter.range.high ? parameter.range.high + 1
                                                                                : parameter.range.low - 1);
      parameter.constrained = true;
    }
    parameters.push_back(std::move(parameter));
  }
  if (asksForBlocks(function()) || asksForBlocks(other)) {
    parameters.insert(parameters.end(),
                      {{"block_idx", -1, {0, kBlocks - 1}}, {"block_num", -1, {1, kBlocks}}});
  }
  for (const std::string& text : std::exchange(options.assume, {})) assume(text);
}

bool Question::addField(exec::InputByte at, ir::Element type) {
  size_t fields = 0;
  for (const Parameter& other : parameters) {
    if (!other.field) continue;
    const int64_t apart = other.field->offset - at.offset;
    if (++fields == kMostFields ||
        (other.field->argument == at.argument && apart < bytes(type) && -apart < bytes(other.type)))
      return false;
  }
  parameters.push_back(
      {exec::nameOf(function(), at.argument, at.offset), -1, sharedRange(type, type), false, type, at});
  return true;
}

void Question::assume(const std::string& text) {
  const auto find = [&](std::string_view rest) {
    std::optional<Predicate::Name> found;
    for (size_t i = 0; i < parameters.size(); ++i) {
      const std::string& name = parameters[i].name;
      const char after = rest.size() > name.size() ? rest[name.size()] : ' ';
      const bool ends = std::isalnum(static_cast<unsigned char>(after)) == 0 && after != '_';
      if (rest.starts_with(name) && ends && (!found || found->length < name.size()))
        found = {i, name.size(), parameters[i].type == ir::Element::U64};
    }
    return found;
  };
  assumptions.emplace_back(text, [&](std::string_view rest) {
    // An element of a buffer of integers, such as `tiling[2]`.
    for (int position = 0; position < std::ssize(function().body.arguments) && !find(rest); ++position) {
      const ir::Type& type = function().argumentType(position);
      const std::string start = exec::nameOf(function(), position) + "[";
      if (!isPointer(type) || !isInteger(type.element) || !rest.starts_with(start)) continue;
      if (const auto index = parseNumber<uint16_t>(rest.substr(start.size(), rest.find(']') - start.size())))
        addField({position, int64_t{*index} * bytes(type.element)}, type.element);
    }
    if (find(rest)) return find(rest);
    // The end of a path will do, if only one argument ends so.
    const std::string_view word = rest.substr(0, rest.find_first_of(" \t()<>=!&|+-*/%^?:,~"));
    const auto endsSo = [&](const Parameter& each) { return each.name.ends_with(fmt::format(".{}", word)); };
    if (std::ranges::count_if(parameters, endsSo) != 1) return std::optional<Predicate::Name>();
    const auto only = std::ranges::find_if(parameters, endsSo);
    return std::optional<Predicate::Name>(
        {static_cast<size_t>(only - parameters.begin()), word.size(), only->type == ir::Element::U64});
  });
  options.assume.push_back(text);
}

std::optional<size_t> Question::blockAxis() const {
  const auto found = std::ranges::find_if(parameters, &Parameter::isBlock);
  return found == parameters.end() ? std::nullopt : std::optional<size_t>(found - parameters.begin());
}

bool Question::isBounded() const {
  return std::ranges::all_of(
      parameters, [](const Parameter& parameter) { return parameter.constrained || parameter.isBlock(); });
}

std::optional<size_t> Question::axisOf(int argument) const {
  const auto found = std::ranges::find(parameters, argument, &Parameter::argument);
  return found == parameters.end() ? std::nullopt : std::optional<size_t>(found - parameters.begin());
}

bool Question::compares(isa::BufferId buffer) const {
  if (aliased && buffer == aliased->first && compares(aliased->second)) return true;
  return options.compareOnly.empty() || std::ranges::count(options.compareOnly, buffer) > 0;
}

std::vector<std::pair<std::string, std::string>> Question::spell(const std::vector<int64_t>& integers) const {
  std::vector<std::pair<std::string, std::string>> scalars;
  for (size_t i = 0; i < parameters.size(); ++i) {
    const bool isUnsigned = !isSigned(parameters[i].type);
    scalars.emplace_back(parameters[i].name, isUnsigned ? std::to_string(static_cast<uint64_t>(integers[i]))
                                                        : std::to_string(integers[i]));
  }
  return scalars;
}

}  // namespace lanesmith::prove
