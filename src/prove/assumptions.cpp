#include "prove/assumptions.h"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "exec/naming.h"
#include "prove/wording.h"

namespace lanesmith::prove {
namespace {

using Lines = std::vector<std::string>;

std::string describeEntryCtrl(const ir::Function& function) {
  if (function.language != ir::Language::Cce) return std::string(wording::kCtrl.text);
  if (function.entryCtrl != ir::kLaunchCtrl)
    return fmt::format("CCE starts with CTRL = {:#x}", function.entryCtrl);
  return fmt::format(
      "CCE starts with the CTRL of a launched kernel, {:#x}: RS_x is ignored, conversions to integers "
      "saturate, and floats do not (--ctrl)",
      ir::kLaunchCtrl);
}

void addDefaults(const Question& question, Lines& lines) {
  const std::vector<ir::Type> types = question.function().argumentTypes();
  if (std::ranges::count(types, ir::Type::Kind::Pointer, &ir::Type::kind) > 0) {
    lines.emplace_back(wording::kPointers.text);
    if (question.options.overRead > 0) {
      lines.push_back(fmt::format(wording::kOverRead.text, question.options.overRead));
    }
  }
  for (const exec::Program* program : {question.source, question.target}) {
    std::string line = describeEntryCtrl(program->function());
    if (std::ranges::count(lines, line) == 0) lines.push_back(std::move(line));
  }
  if (question.blockAxis()) lines.emplace_back("no block touches bytes of GM that another block writes");
  if (question.target->function().hadLaxFlags)
    lines.emplace_back(
        "the target's overflow and fastmath flags change nothing: integers wrap, and floats are exact");
  lines.emplace_back(wording::kOrdering.text);
}

void addOptions(const Question& question, Lines& lines) {
  const Options& options = question.options;
  if (options.noNanInputs) lines.emplace_back("no float input is a NaN (--assume-no-nan)");
  if (options.nansEqual) lines.emplace_back(wording::kNansEqual.text);
  if (options.reorderReductions)
    lines.emplace_back(
        "float sums, minima and maxima may be reordered, whichever NaN that gives (--allow-reorder)");
  if (!options.compareOnly.empty()) {
    Lines names;
    for (const int argument : options.compareOnly)
      names.push_back(exec::nameOf(question.function(), argument));
    lines.push_back(
        fmt::format("only {} is compared (--compare); other buffers hold whatever the target writes to them",
                    fmt::join(names, ", ")));
  }
  const std::vector<ir::Type> ours = question.function().argumentTypes();
  const std::vector<ir::Type> theirs = question.target->function().argumentTypes();
  const auto laysOut = [&](ir::Type::Kind kind) {
    return std::ranges::any_of(question.arguments, [&](const Pair& pair) {
      return ours[pair.source].is(kind) && !isLogical(theirs[pair.target]);
    });
  };
  if (laysOut(ir::Type::Kind::LogicalMask)) lines.emplace_back(wording::kMaskBits.text);
  if (laysOut(ir::Type::Kind::LogicalVector) && options.gapsIn == Gaps::Zero)
    lines.emplace_back(wording::kZeroGaps.text);
}

std::string describe(const isa::Fact& fact) {
  const std::string_view grade = fact.evidence == isa::Evidence::Open
                                     ? "open, and proved for every alternative"
                                     : spelling(fact.evidence);
  return fmt::format("{} [{}]{}{}", fact.name, grade, fact.statement.empty() ? "" : ": ", fact.statement);
}

}  // namespace

std::vector<std::string> listAssumptions(const Question& question, const Reliance& reliance) {
  Lines lines;
  addDefaults(question, lines);
  addOptions(question, lines);
  lines.insert(lines.end(), reliance.notes.begin(), reliance.notes.end());
  for (const auto& [buffer, size] : reliance.scratch) {
    lines.push_back(fmt::format("{} holds {} bytes, which the target uses as scratch space",
                                exec::nameOf(question.function(), buffer), size));
  }
  std::set<std::string> untested;
  for (const isa::Fact* fact : reliance.facts) {
    if (fact->evidence != isa::Evidence::Tested) untested.insert(describe(*fact));
  }
  lines.insert(lines.end(), untested.begin(), untested.end());
  return lines;
}

std::string describeDomain(const Question& question) {
  std::vector<int64_t> least;
  std::vector<int64_t> greatest;
  for (const Parameter& parameter : question.parameters) {
    least.push_back(static_cast<int64_t>(parameter.range.low));
    greatest.push_back(static_cast<int64_t>(parameter.range.high));
  }
  const auto low = question.spell(least);
  const auto high = question.spell(greatest);
  Lines parts;
  for (size_t i = 0; i < low.size(); ++i) {
    const auto& [name, from] = low[i];
    if (question.parameters[i].field) continue;
    if (question.parameters[i].range == signedRange(64)) {
      parts.push_back("any " + name);
    } else {
      parts.push_back(from == high[i].second ? fmt::format("{} = {}", name, from)
                                             : fmt::format("{} in {}..{}", name, from, high[i].second));
    }
  }
  for (const auto& [position, constraint] : question.options.arguments) {
    if (!question.axisOf(position))
      parts.push_back(exec::nameOf(question.function(), position) + " as given");
  }
  std::string text = fmt::format("every input on which the source stays within memory{}{}",
                                 parts.empty() ? "" : ", with ", fmt::join(parts, ", "));
  if (!question.options.assume.empty())
    text += fmt::format(", where {}", fmt::join(question.options.assume, " and "));
  for (const auto& [first, second] : question.options.inPlace) {
    text += fmt::format(", also if {} and {} are one buffer", exec::nameOf(question.function(), first),
                        exec::nameOf(question.function(), second));
  }
  return text;
}

}  // namespace lanesmith::prove
