#include "driver/apply/apply.h"

#include <chrono>

#include "driver/optimize/proving.h"
#include "emit/mlir.h"
#include "front/read.h"
#include "rules/header/rewrite.h"
#include "rules/mirror.h"

namespace lanesmith::driver {
namespace {

prove::Verdict verdictOn(const exec::Program& source, const exec::Program& target,
                         const prove::Options& options) {
  try {
    return prove::verify(source, target, options);
  } catch (const LimitExceeded& error) {
    return {prove::Unknown{error.message()}};
  }
}

}  // namespace

RuleApplier::RuleApplier(const isa::Isa& isa, const cost::Timing& timing, rules::Table table)
    : isa_(isa),
      table_(std::move(table), timing),
      selector_(std::make_shared<const table::Selector>(table_.rules())) {}

Applied RuleApplier::attempt(const NamedText& file, const ir::Function& source, const prove::Options& options,
                             bool retile) const {
  // What the prover takes for granted of pointer arguments.
  const table::Options granted{
      .alignedArguments = true,
      .distinctArguments = options.inPlace.empty(),
      .overRead = static_cast<int>(std::min(options.overRead, ir::kUnifiedBufferBytes)),
      .retile = retile};
  const exec::Program program(isa_, source);
  rules::Mirror mirror(source);
  const auto start = std::chrono::steady_clock::now();
  std::vector<table::Change> changes = table::rewrite(table_.rules(), mirror.function(), granted);
  const table::Outcome lowered = table::lower(*selector_, mirror.function(), granted);
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;

  Applied applied{.text = file.text, .function = source, .selectionSeconds = taken.count()};
  for (const table::Remark& remark : lowered.left)
    applied.left.push_back({mirror.opAt(remark.origin).location, remark.reason});
  changes.insert(changes.end(), lowered.changes.begin(), lowered.changes.end());
  if (changes.empty()) {
    applied.verdict = verdictOn(program, program, options);
    applied.isSound = !sourceFaults(applied.verdict);
    if (applied.isSound && !applied.verdict.proved())
      applied.verdict = {prove::Unknown{"the text is unchanged, and is not known to be free of faults"}};
    return applied;
  }
  std::string text = emit::spliceMlir(file.text, mirror.result());
  ir::Function target = front::readFunction({"<rewritten>", text}, {.function = source.name});
  applied.verdict = verdictOn(program, exec::Program(isa_, target), options);
  applied.isSound = applied.verdict.proved();
  if (!applied.isSound) return applied;
  applied.text = std::move(text);
  applied.function = std::move(target);
  for (const table::Change& change : changes) {
    // A rewrite of what another made has no place in the input.
    const Location& where = change.origin < 0 ? source.location : mirror.opAt(change.origin).location;
    Applied::Change& noted = applied.changes.emplace_back(Applied::Change{where, change.lanes});
    for (const table::Rule* rule : change.rules) noted.rules.emplace_back(rule->name);
  }
  return applied;
}

Applied RuleApplier::apply(const NamedText& file, const ir::Function& source,
                           const prove::Options& options) const {
  if (source.language != ir::Language::Pto) throw Error(source.location, "rules apply to VPTO and VMI only");
  Applied applied = attempt(file, source, options, true);
  if (applied.isSound || sourceFaults(applied.verdict) || !source.isLogical()) return applied;
  options.deadline.check();
  return attempt(file, source, options, false);
}

}  // namespace lanesmith::driver
