#include "driver/optimize/in_place.h"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "analysis/op_table.h"
#include "driver/optimize/workbench.h"
#include "front/pairing.h"
#include "ir/fingerprint.h"

namespace lanesmith::driver {
namespace {

using front::cce::VectorFunction;

/// The share of the time that is kept for proving the final text.
constexpr double kFinalShare = 0.25;
/// In percent. Less is within the error of the model, and not worth a review.
constexpr int kLeastGain = 5;
constexpr const char* kDoesNotRun = "no sizes were found at which it runs";

bool hasEffect(const isa::Isa& isa, const ir::Function& function) {
  const analysis::OpTable ops(isa, function);
  bool stores = false;
  ir::walk(function.body, [&](const ir::Op& op) {
    stores |= ir::isInstruction(op) && ops.of(function, op).traits().stores;
  });
  return stores || !function.resultNames.empty();
}

std::string headline(const std::string& text) { return text.substr(0, text.find('\n')); }

std::string whyUnchanged(const Optimized& result) {
  if (!result.rejected.empty()) return "a faster form was not proved: " + headline(result.rejected.front());
  if (result.stop == search::Stop::Deadline) return "out of time";
  if (result.before->instructions == 0) return kDoesNotRun;
  return "nothing faster was found";
}

class Patcher {
 public:
  Patcher(const isa::Isa& isa, const cost::Timing& timing, front::cce::Project& project,
          const NamedText& file, const VectorFunction& function,
          const std::function<OptimizeOptions(const ir::Function&)>& optionsFor)
      : isa_(isa), timing_(timing), project_(project), file_(file), function_(function) {
    for (const front::cce::Instance& instance : function.instances) {
      options_.push_back(optionsFor(instance.function));
      // New code that needs a bound or such a value stands behind a test of it.
      options_.back().proof.mayBoundSizes = true;
      for (const auto& [position, value] : instance.likely)
        options_.back().proof.arguments.try_emplace(position, std::pair(value, value));
      patched_.instances.push_back({instance.arguments});
    }
    place_.emplace(file.text, function.site, dialectOf(options_.front().target));
  }

  Patched run() && {
    const Deadline& deadline = options_.front().proof.deadline;
    const Deadline searching = deadline.share(1 - kFinalShare);
    std::vector<std::string> prints;
    for (const front::cce::Instance& instance : function_.instances)
      prints.push_back(fingerprint(instance.function));
    auto left = std::ssize(std::set(prints.begin(), prints.end()));
    for (size_t i = 0; i < prints.size(); ++i) {
      const auto first = static_cast<size_t>(std::ranges::find(prints, prints[i]) - prints.begin());
      if (first == i) {
        improve(i, searching.share(1 / static_cast<double>(left--)));
      } else if (function_.instances[i].obstacle.empty()) {
        patched_.instances[i].result = patched_.instances[first].result;
        patched_.instances[i].reason = patched_.instances[first].reason;
      } else {
        patched_.instances[i].reason = function_.instances[i].obstacle;
      }
    }
    while (!confirm()) {
    }
    return std::move(patched_);
  }

 private:
  [[nodiscard]] std::string textWith(const emit::Replacement& replacement) const {
    return emit::withHeader(replacement.appliedTo(file_.text), file_.text,
                            dialectOf(options_.front().target));
  }

  [[nodiscard]] emit::Version bound(size_t i, emit::Version version) const {
    version.arguments = function_.instances[i].bindings;
    return version;
  }

  /// The code that instance `i` runs at the function's place in `text`, with the arguments of the source.
  ir::Function read(size_t i, const std::string& text) {
    const front::cce::Instance& instance = function_.instances[i];
    front::ReadOptions options = options_[i].read;
    options.function =
        function_.site.name + (instance.arguments.empty() ? "" : "<" + instance.arguments + ">");
    const size_t end = function_.site.span.end + text.size() - file_.text.size();
    std::optional<Error> unread;
    for (VectorFunction& each : extractForRewriting(project_, {file_.name, text}, options)) {
      if (each.site.span.end <= function_.site.span.begin || each.site.span.end > end) continue;
      if (each.instances.empty() && !unread) unread = each.unread;
      if (each.instances.empty()) continue;
      if (!each.instances.front().obstacle.empty())
        throw Error(each.site.location, each.instances.front().obstacle);
      ir::Function source = instance.function;
      ir::Function target = std::move(each.instances.front().function);
      front::pairByName(source, target);
      if (source.body.arguments != instance.function.body.arguments)
        throw Error(each.site.location, "the new code reads a variable that the old code does not");
      return target;
    }
    throw Error(unread ? unread->where() : function_.site.location,
                "the new code cannot be read: " +
                    (unread ? unread->message() : "no vector function was found in its place"));
  }

  /// Why `instance` is not even tried. Empty if it is.
  [[nodiscard]] std::string obstacleOf(const front::cce::Instance& instance) const {
    if (function_.site.isPatch) return "it is already optimized";
    if (std::string obstacle = place_->obstacle(); !obstacle.empty()) return obstacle;
    if (!instance.obstacle.empty() || hasEffect(isa_, instance.function)) return instance.obstacle;
    return "it has no effect, perhaps only with these template arguments";
  }

  void improve(size_t i, const Deadline& deadline) {
    const front::cce::Instance& instance = function_.instances[i];
    Patched::Instance& outcome = patched_.instances[i];
    outcome.reason = obstacleOf(instance);
    if (!outcome.reason.empty()) return;
    OptimizeOptions options = options_[i];
    options.proof.deadline = deadline;
    options.destination = {
        .print = [&](const ir::Function& function) { return place_->print(isa_, function, instance); },
        .place = [&](const emit::Version& version) { return textWith(place_->replace({bound(i, version)})); },
        .read = [&](const std::string& text) { return read(i, text); },
        .arguments = instance.spellings};
    try {
      outcome.result = optimize(isa_, timing_, file_, instance.function, options);
      if (!outcome.result->changed) outcome.reason = whyUnchanged(*outcome.result);
    } catch (const Error& error) {
      outcome.reason = error.message();
    } catch (const OutOfTime&) {
      outcome.reason = "out of time";
    }
  }

  /// Why `target` may not replace instance `i`. Empty if it may.
  std::string objection(size_t i, ir::Function target) {
    Optimized& result = *patched_.instances[i].result;
    ir::Function source = function_.instances[i].function;
    const OptimizeOptions& options = options_[i];
    cost::Options costing = result.costing;
    costing.deadline = options.proof.deadline;
    result.after = cost::predict(timing_, exec::Program(isa_, target), costing);
    if (result.after->instructions == 0) return kDoesNotRun;
    for (size_t k = 0; k < result.after->scenarios.size(); ++k) {
      if (result.after->scenarios[k].cycles > result.before->scenarios[k].cycles)
        return "the faster form is slower under the scenario " + result.after->scenarios[k].scenario;
    }
    if (result.after->cycles() * (100 + kLeastGain) > result.before->cycles() * 100)
      return fmt::format("nothing was found that gains {}%", kLeastGain);

    // Where a precondition fails, the original faults, or a test runs the original.
    prove::Options proof = narrowedBy(result.verdict, options.proof);
    proof.infer = false;
    // The code that sets CTRL is elsewhere.
    std::vector<uint64_t> controls{source.entryCtrl};
    if (!options.read.ctrl) controls.push_back(ir::kCompiledCtrl);
    const std::string pair = fingerprint(source) + fingerprint(target);
    proved_.insert({fingerprint(source) + fingerprint(result.function), source.entryCtrl});
    result.function = target;
    for (const uint64_t ctrl : controls) {
      if (proved_.contains({pair, ctrl})) continue;
      source.entryCtrl = target.entryCtrl = ctrl;
      const prove::Verdict verdict =
          prove::verify(exec::Program(isa_, source), exec::Program(isa_, target), proof);
      if (!verdict.proved()) return "a faster form was not proved: " + headline(verdict.describe());
      proved_.insert({pair, ctrl});
    }
    return "";
  }

  /// Reads the final text for each instance, and proves it. Returns false if it had to withdraw one.
  bool confirm() {
    std::vector<size_t> changed;
    std::vector<emit::Version> versions;
    for (size_t i = 0; i < patched_.instances.size(); ++i) {
      if (!patched_.instances[i].reason.empty()) continue;
      changed.push_back(i);
      versions.push_back(bound(i, patched_.instances[i].result->version));
    }
    if (changed.empty()) return true;
    const emit::Replacement replacement = place_->replace(versions);
    const std::string text = textWith(replacement);
    bool holds = true;
    for (const size_t i : changed) {
      Patched::Instance& outcome = patched_.instances[i];
      try {
        outcome.reason = objection(i, read(i, text));
      } catch (const Error& error) {
        outcome.reason = error.message();
      } catch (const OutOfTime&) {
        outcome.reason = "out of time";
      }
      outcome.result->text = text;
      if (!outcome.reason.empty()) outcome.result.reset();
      holds &= outcome.reason.empty();
    }
    if (holds) patched_.replacement = replacement;
    return holds;
  }

  const isa::Isa& isa_;
  const cost::Timing& timing_;
  front::cce::Project& project_;
  const NamedText& file_;
  const VectorFunction& function_;
  std::vector<OptimizeOptions> options_;
  std::optional<emit::Place> place_;
  std::set<std::pair<std::string, uint64_t>> proved_;
  Patched patched_;
};

}  // namespace

const Patched::Instance& Patched::representative() const {
  const auto changed =
      std::ranges::find_if(instances, [](const Instance& each) { return each.reason.empty(); });
  return changed != instances.end() ? *changed : instances.front();
}

std::vector<VectorFunction> extractForRewriting(front::cce::Project& project, const NamedText& file,
                                                const front::ReadOptions& options) {
  project.overlay(front::cce::absolutePath(file.name), file.text);
  return front::cce::extract(project, {file.name}, options, front::cce::Purpose::Rewriting);
}

Patched optimizeInPlace(const isa::Isa& isa, const cost::Timing& timing, front::cce::Project& project,
                        const NamedText& file, const VectorFunction& function,
                        const std::function<OptimizeOptions(const ir::Function&)>& optionsFor) {
  return Patcher(isa, timing, project, file, function, optionsFor).run();
}

}  // namespace lanesmith::driver
