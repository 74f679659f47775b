#include "prove/lint.h"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "exec/naming.h"
#include "prove/discharger.h"
#include "prove/explore.h"
#include "prove/goals.h"
#include "prove/separation.h"
#include "prove/story.h"
#include "prove/traps.h"

namespace lanesmith::prove {
namespace {

using Need = exec::Undecided::Need;
using Severity = Finding::Severity;
using term::Term;

/// By file, line, column and check, so that each is told once, in the order of the text.
using Findings = std::map<std::tuple<std::string, int, int, std::string>, Finding>;

Findings::key_type keyOf(const Location& where, std::string_view check) {
  return {where.file ? *where.file : "", where.line, where.column, std::string(check)};
}

void add(Findings& findings, Finding finding) {
  findings.try_emplace(keyOf(finding.where, finding.check), std::move(finding));
}

/// Looks at one box.
class Inspector {
 public:
  Inspector(const Question& question, const Box& box, Lemmas& lemmas)
      : question_(question), box_(box), trial_(question, box), discharger_(trial_.pool(), lemmas) {}

  Findings findings;
  Findings outside;  ///< How the program leaves memory, where that is no fault by itself.
  bool inhabited = false;

  Visit inspect() {
    try {
      const exec::Outcome outcome = trial_.run(Side::Source);
      if (!leavesMemory(outcome)) {
        inhabited = true;
        requireSeparate(std::array{&outcome});
        findUninitialised(outcome);
      }
      for (const exec::Risk& risk : risksOf(outcome)) examine(risk);
    } catch (const exec::Undecided& undecided) {
      visit_.divide(box_, undecided);
    }
    visit_.work += trial_.work();
    return visit_;
  }

 private:
  /// An unbounded length takes any kernel out of memory in the end. That is the caller's to avoid, and no
  /// fault.
  std::vector<exec::Risk> risksOf(const exec::Outcome& outcome) const {
    if (leavesMemory(outcome) && !question_.isBounded())
      return box_.magnitude() <= 1 ? std::vector{exec::Risk{*outcome.fault, term::boolean(true)}}
                                   : std::vector<exec::Risk>{};
    std::vector<exec::Risk> risks = outcome.risks;
    if (outcome.fault) risks.push_back({*outcome.fault, term::boolean(true)});
    if (!question_.isBounded()) {
      std::erase_if(risks,
                    [](const exec::Risk& risk) { return risk.fault.kind == exec::Fault::Kind::OutOfRange; });
      return risks;
    }
    for (const exec::Footprint& access : outcome.footprints) {
      if (access.at.frame.isConstant() || access.at.isComputed()) continue;
      const Term last = term::wide(exec::capacityOf(question_.function(), access.at.buffer) - access.length);
      risks.push_back({{exec::Fault::Kind::OutOfRange, access.op->location},
                       access.when & ult(last, access.at.address())});
    }
    return risks;
  }

  void examine(const exec::Risk& risk) {
    const auto key = keyOf(risk.fault.where, nameOf(risk.fault.kind));
    if (findings.contains(key)) return;
    const Judgement judgement = discharger_.judge(term::boolean(false), risk.when, Effort::Full);
    if (judgement.status == Status::Proved) return;
    const bool stopped = judgement.status == Status::Refuted && runSample(trial_.sampleOf(judgement.model));
    if (stopped || findings.contains(key)) return;
    if (visit_.parts.empty()) visit_.parts = box_.divide({Need::Fewer, risk.when});
    if (visit_.parts.empty())
      visit_.unknown =
          fmt::format("{}: could not tell whether {}", risk.fault.where.str(), risk.fault.message);
  }

  /// Takes in the faults of a concrete run, and says whether it left memory.
  bool runSample(const Sample& sample) {
    Trial concrete(question_, sample);
    exec::Outcome outcome = concrete.run(Side::Source);
    visit_.work += concrete.work();
    if (outcome.fault) outcome.risks.push_back({*outcome.fault, term::boolean(true)});
    const std::string integers = withIntegers(question_, sample.integers);
    for (const auto& [fault, when] : outcome.risks) {
      if (!when.is(1)) continue;
      add(leavesMemory(outcome) && !question_.isBounded() ? outside : findings,
          {Severity::Error, std::string(nameOf(fault.kind)), fault.where,
           integers.empty() ? fault.message : fmt::format("{} ({})", fault.message, integers), fault.other});
    }
    return leavesMemory(outcome);
  }

  void findUninitialised(const exec::Outcome& outcome) {
    std::unordered_set<const term::Node*> seen;
    const auto search = [&](std::span<const Term> terms, const std::string& place) {
      visitNodes(terms, [&](const term::Node& node) {
        if (node.kind == term::Kind::Variable && node.symbol.space == exec::space::kSourceJunk) {
          add(findings, {Severity::Warning, "uninitialised", trial_.makerOf(node.symbol)->location,
                         fmt::format("this value is uninitialised or undefined, and it reaches {}", place)});
        }
        return seen.insert(&node).second;
      });
    };
    if (!trial_.madeJunk()) return;
    for (const auto& [start, page] : outcome.memory.pages()) {
      if (!page.written.empty()) search(page.bytes, exec::nameOf(question_.function(), start.buffer));
    }
    for (const isa::Value& result : outcome.results) search(result.terms, "a result");
  }

  const Question& question_;
  const Box& box_;
  Trial trial_;
  Discharger discharger_;
  Visit visit_;
};

}  // namespace

LintReport lint(const isa::Isa& isa, const ir::Function& function, const Options& options) {
  LintReport report{illegalForms(isa, function)};
  if (!report.findings.empty()) return report;
  const exec::Program program(isa, function);
  const Question question(program, nullptr, options);
  Findings findings;
  for (Finding& finding : traps(isa, function)) add(findings, std::move(finding));

  Lemmas lemmas(question.options);
  Findings outside;
  bool inhabited = false;
  report.unchecked = explore(question, [&](const Box& box) {
    Inspector inspector(question, box, lemmas);
    Visit visit = inspector.inspect();
    visit.commit = [&, found = std::move(inspector.findings), left = std::move(inspector.outside),
                    inside = inspector.inhabited] {
      findings.insert(found.begin(), found.end());
      outside.insert(left.begin(), left.end());
      inhabited |= inside;
      return true;
    };
    return visit;
  });
  // Leaving memory at the very smallest arguments deserves a word, and leaving it at all of them is an error.
  for (auto& [key, finding] : outside) {
    if (inhabited) finding.severity = Severity::Warning;
    add(findings, std::move(finding));
  }
  for (auto& [key, finding] : findings) report.findings.push_back(std::move(finding));
  return report;
}

}  // namespace lanesmith::prove
