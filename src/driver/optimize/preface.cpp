#include "driver/optimize/preface.h"

#include <algorithm>
#include <regex>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "exec/naming.h"
#include "front/cce/markers.h"
#include "ir/integers.h"
#include "support/text.h"

namespace lanesmith::driver {
namespace {

/// The share of the time that is spent on finding out whether a test is needed.
constexpr double kUnguardedShare = 0.3;

using Sentences = std::vector<std::string>;

class Conditions {
 public:
  explicit Conditions(const Workbench& bench)
      : source_(bench.source()), spellings_(bench.destination()->arguments) {}

  /// None for a constraint that code cannot test, such as the contents of a buffer.
  [[nodiscard]] std::optional<Sentences> tests(int position, const prove::Constraint& constraint) const {
    const ir::Type& type = source_.argumentType(position);
    if (!constraint.range || !isIntegerScalar(type) || constraint.range->first > constraint.range->second)
      return std::nullopt;
    const auto [low, high] = *constraint.range;
    const Range values = ir::valuesOf(type.element);
    if (!Range{low, high}.within(values)) return std::nullopt;
    if (low == high) return Sentences{fmt::format("{} == {}", spelling(position), low)};
    Sentences both;
    if (low > values.low) both.push_back(fmt::format("{} >= {}", spelling(position), low));
    if (high < values.high) both.push_back(fmt::format("{} <= {}", spelling(position), high));
    return both;
  }

  /// The prover computes a fact in 64 bits, and so must the test, unless it only compares one argument.
  [[nodiscard]] std::string test(const std::string& fact) const {
    static const std::regex kPlain(R"(\s*[\w.\[\]]+\s*(%\s*\d+\s*)?[<>=!]=?\s*\d+\s*)");
    static const std::regex kPath(R"(\b[A-Za-z_]\w*(\.\w+|\[\d+\])*)");
    const bool widens = !std::regex_match(fact, kPlain);
    std::string code;
    size_t copied = 0;
    for (std::sregex_iterator each(fact.begin(), fact.end(), kPath); each != std::sregex_iterator(); ++each) {
      code += each->prefix().str() + operand(each->str(), widens);
      copied = static_cast<size_t>(each->position() + each->length());
    }
    code += fact.substr(copied);
    return code.find_first_of("|?^") == std::string::npos && code.find(" & ") == std::string::npos
               ? code
               : "(" + code + ")";
  }

  [[nodiscard]] const std::string& spelling(int position) const {
    if (!spellings_[position].empty()) return spellings_[position];
    throw Error(source_.location, fmt::format("the new code needs a test of {}, which has changed by then",
                                              exec::nameOf(source_, position)));
  }

 private:
  /// An argument, or an element of one such as `tiling[2]`.
  [[nodiscard]] std::string operand(const std::string& path, bool widens) const {
    for (int position = 0; position < std::ssize(source_.body.arguments); ++position) {
      const std::string name = exec::nameOf(source_, position);

      if (path != name && !(isPointer(source_.argumentType(position)) && path.starts_with(name + "[")))
        continue;
      const bool isNarrow = ir::bits(source_.argumentType(position).element) < 64;
      return (widens && isNarrow ? "(int64_t)" : "") + spelling(position) + path.substr(name.size());
    }
    for (int position = 0; position < std::ssize(source_.body.arguments); ++position) {
      const std::string name = exec::nameOf(source_, position);
      if (isIntegerScalar(source_.argumentType(position)) && name.ends_with("." + path))
        return operand(name, widens);
    }
    throw Error(source_.location, fmt::format("the new code cannot test {}", path));
  }

  const ir::Function& source_;
  const Sentences& spellings_;
};

/// Whether the new code is also proved without `--arg`, `--assume` and `--infer`.
bool holdsInGeneral(const Workbench& bench, const Attempt& written) {
  prove::Options general = bench.options().proof;
  if (!written.verdict.narrowing.required.empty()) return false;
  if (general.arguments.empty() && general.assume.empty()) return true;
  general.arguments.clear();
  general.assume.clear();
  general.infer = false;
  general.deadline = general.deadline.share(kUnguardedShare);
  return bench.prove(written.function, general).proved();
}

/// Whether `target` loads, computes or stores registers in a way that `source` does not.
bool hasOtherInstructions(const ir::Function& source, const ir::Function& target) {
  bool found = false;
  ir::walk(target.body, [&](const ir::Op& op) {
    const auto isRegister = [&](ir::ValueId value) { return isVector(target.typeOf(value)); };
    if (!op.regions.empty() || ir::isTerminator(op) ||
        (std::ranges::none_of(op.operands, isRegister) && std::ranges::none_of(op.results, isRegister)))
      return;
    bool isOld = false;
    ir::walk(source.body,
             [&](const ir::Op& old) { isOld |= old.name == op.name && old.attributes == op.attributes; });
    found |= !isOld;
  });
  return found;
}

std::string whatWasDone(const ir::Function& source, const Optimized& result) {
  Sentences done;
  if (std::ranges::any_of(result.chains, [](const Chain& chain) { return !chain.lowering.empty(); }))
    done.emplace_back(hasOtherInstructions(source, result.function)
                          ? "chose other loads, conversions and stores"
                          : "regrouped the trips of the loop");
  for (const opt::Transformation& each : result.transformations) {
    if (std::ranges::count(done, each.description) == 0) done.push_back(each.description);
  }
  if (done.empty()) done.emplace_back("removed repeated work");
  return fmt::format("{}, which {}.", front::cce::kPatchNote, fmt::join(done, "; "));
}

/// What the proof assumes and no test checks.
Sentences untested(const Workbench& bench) {
  const prove::Options& proof = bench.options().proof;
  const ir::Function& source = bench.source();
  Sentences facts;
  if (std::ranges::count_if(source.argumentTypes(), ir::isPointer) > 1)
    facts.emplace_back("the buffers do not overlap");
  if (proof.noNanInputs) facts.emplace_back("no input is a NaN");
  if (proof.nansEqual) facts.emplace_back("the bits of a NaN do not matter");
  if (proof.reorderReductions) facts.emplace_back("the order of a sum does not matter");
  Sentences compared;
  for (const int position : proof.compareOnly) compared.push_back(exec::nameOf(source, position));
  if (!compared.empty())
    facts.push_back(fmt::format("later code reads only {}", enumerated(compared, "and")));
  return facts;
}

}  // namespace

emit::Version versionOf(const Workbench& bench, const Attempt& written, const Optimized& result) {
  const prove::Options& proof = bench.options().proof;
  const Conditions conditions(bench);
  Sentences tests;
  Sentences facts = untested(bench);
  if (!holdsInGeneral(bench, written)) {
    for (const auto& [position, constraint] : proof.arguments) {
      const std::optional<Sentences> own = conditions.tests(position, constraint);
      if (own) tests.insert(tests.end(), own->begin(), own->end());
      if (!own) facts.push_back(exec::nameOf(bench.source(), position) + " is what --arg gave");
    }
    for (const std::string& fact : proof.assume) tests.push_back(conditions.test(fact));
    // An inferred fact may ask for more than the original needs, so the original runs where it fails.
    for (const std::string& fact : written.verdict.narrowing.required) tests.push_back(conditions.test(fact));
  }

  Sentences notes{whatWasDone(bench.source(), result)};
  notes.push_back(fmt::format("Proved to match the original{}{}.", facts.empty() ? "" : " if ",
                              enumerated(facts, "and")));

  return {written.body, std::move(notes), {}, fmt::to_string(fmt::join(tests, " && "))};
}

}  // namespace lanesmith::driver
