#include "driver/optimize/module.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <map>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include "emit/mlir.h"
#include "front/definitions.h"
#include "support/text.h"

namespace lanesmith::driver {
namespace {

using Status = ModuleFunction::Status;

/// Of the time that is left, what one function may not use: the file must still be written.
constexpr double kReserve = 0.2;

struct Work {
  ModuleFunction report;
  ir::Span span;
  std::string text;  ///< What takes the place of `span`, if it is optimized.

  void stay(Status status, std::string reason) {
    report.status = status;
    report.reason = std::move(reason);
    report.after = report.before;
  }
};

std::vector<std::string> entryOf(const Work& work) {
  const auto cycles = [](const std::optional<int64_t>& count) { return count ? fmt::to_string(*count) : ""; };
  std::vector<std::string> entry{work.text, cycles(work.report.before), cycles(work.report.after)};
  entry.insert(entry.end(), work.report.assumptions.begin(), work.report.assumptions.end());
  return entry;
}

void restore(Work& work, const std::vector<std::string>& entry) {
  work.text = entry.at(0);
  work.report.status = work.text.empty() ? Status::Unchanged : Status::Optimized;
  work.report.before = parseNumber<int64_t>(entry.at(1));
  work.report.after = parseNumber<int64_t>(entry.at(2));
  work.report.assumptions.assign(entry.begin() + 3, entry.end());
  work.report.cached = true;
}

class ModuleJob {
 public:
  ModuleJob(const isa::Isa& isa, const cost::Timing& timing, const NamedText& file,
            const ModuleOptions& options)
      : isa_(isa),
        timing_(timing),
        file_(file),
        options_(options),
        functions_(front::listFunctions(file, options.read)),
        works_(functions_.size()),
        waiting_(functions_.size()) {}

  OptimizedModule run() {
    tbb::parallel_for(
        size_t{0}, works_.size(),
        // A thread that waits inside one function must not start another, or the first would wait for it.
        [&](size_t i) { tbb::this_task_arena::isolate([&] { attempt(functions_[i], works_[i]); }); },
        tbb::simple_partitioner());
    std::string text = assemble();
    if (const auto caller = findDoubtfulCaller(text)) {
      for (size_t i = 0; i < works_.size(); ++i) {
        if (functions_[i].isCalled && works_[i].report.status == Status::Optimized)
          works_[i].stay(Status::Unknown,
                         fmt::format("{} is not proved to do the same with the new version", *caller));
      }
      text = assemble();
    }
    OptimizedModule result{std::move(text)};
    for (Work& work : works_) result.functions.push_back(std::move(work.report));
    return result;
  }

 private:
  /// The time is shared out among the rounds that the threads still need.
  Deadline nextDeadline() {
    const auto threads = static_cast<size_t>(tbb::this_task_arena::max_concurrency());
    const size_t rounds = (waiting_-- + threads - 1) / threads;
    const Deadline& whole = options_.deadline;
    const double share = std::min(1 - kReserve, 2 * (1 - kReserve) / static_cast<double>(rounds + 1));
    return whole.share(share);
  }

  void attempt(const front::FunctionText& function, Work& work) {
    work.report = {function.name, function.where};
    const Deadline deadline = nextDeadline();
    try {
      if (!options_.read.function.empty() && options_.read.function != function.name)
        return work.stay(Status::Unchanged, "--function names another");
      const ir::Function source = function.read();
      work.span = source.span;
      if (source.span.empty() || source.span.shared)
        return work.stay(Status::Unread, "its text comes from a template, a macro or a header");
      const OptimizeOptions own = options_.forFunction(source, deadline);
      const std::string key = options_.cache != nullptr ? keyOf(source, own) : "";
      if (const auto entry = options_.cache != nullptr ? options_.cache->find(key) : std::nullopt)
        return restore(work, *entry);
      if (improve(source, own, work) && options_.cache != nullptr) options_.cache->keep(key, entryOf(work));
    } catch (const Error& error) {
      work.stay(Status::Unread, error.what());
    } catch (const OutOfTime& late) {
      work.stay(Status::Unknown, late.what());
    }
  }

  /// An edit to one function of MLIR leaves the others' keys alone. C++ can depend on any of its file.
  [[nodiscard]] std::string keyOf(const ir::Function& source, const OptimizeOptions& own) const {
    std::string key = options_.settings + emit::printMlir(source, emit::Form::Generic);
    for (const auto& [position, constraint] : own.proof.arguments)
      key += fmt::format("{}{}", position, constraint.bytes);
    if (source.language == ir::Language::Cce) return key + file_.text;
    const size_t line = file_.text.rfind('\n', source.span.begin) + 1;
    return key + file_.text.substr(line, source.span.end - line);
  }

  /// Whether more time would give the same.
  bool improve(const ir::Function& source, const OptimizeOptions& own, Work& work) const {
    const Optimized result = optimize(isa_, timing_, file_, source, own);
    if (result.before) work.report.before = result.before->cycles();
    if (!result.verdict.proved()) {
      const bool isUnknown = std::holds_alternative<prove::Unknown>(result.verdict.outcome);
      work.stay(isUnknown ? Status::Unknown : Status::Faulty, result.verdict.describe());
      return false;
    }
    work.stay(Status::Unchanged, "");
    if (result.changed) {
      const std::string whole =
          own.target == Target::Generic ? spliceGeneric(source, result, own) : result.text;
      const std::string_view old = file_.text;
      const std::string_view rest = old.substr(source.span.end);
      if (!whole.starts_with(old.substr(0, source.span.begin)) || !whole.ends_with(rest))
        throw Error(source.location, "the new version needs changes outside the function");
      work.text = whole.substr(source.span.begin, whole.size() - rest.size() - source.span.begin);
      work.report.status = Status::Optimized;
      work.report.after = result.after ? std::optional(result.after->cycles()) : std::nullopt;
      work.report.assumptions = result.verdict.assumptions;
    }
    return result.stop != search::Stop::Deadline;
  }

  /// `optimize` gives the generic form as a file of its own. The text that is written is what must be proved.
  [[nodiscard]] std::string spliceGeneric(const ir::Function& source, const Optimized& result,
                                          const OptimizeOptions& own) const {
    ir::Function body = result.function;
    body.span = source.span;
    body.bodySpan = source.bodySpan;
    ir::walk(body.body, [](ir::Op& op) { op.span = {}; });
    for (size_t i = 0; i < std::min(body.body.arguments.size(), source.body.arguments.size()); ++i)
      body.values[body.body.arguments[i]].name = source.values[source.body.arguments[i]].name;
    std::string text = emit::spliceMlir(file_.text, body, emit::Form::Generic);
    const ir::Function target = front::readFunction({"<optimized>", text}, {.function = source.name});
    if (const prove::Verdict verdict = prove::verify({isa_, source}, {isa_, target}, own.proof);
        !verdict.proved())
      throw Error(source.location, "the generic form is not proved: " + verdict.describe());
    return text;
  }

  /// Functions that share their text, as the instances of a template do, stay.
  std::string assemble() {
    std::map<size_t, const Work*> places;
    for (Work& work : works_) {
      const auto overlaps = [&](const Work& other) {
        return &other != &work && other.span.begin < work.span.end && work.span.begin < other.span.end;
      };
      if (work.report.status != Status::Optimized) continue;
      if (std::ranges::any_of(works_, overlaps)) {
        work.stay(Status::Unread, "another function has the same text");
      } else {
        places[work.span.begin] = &work;
      }
    }
    std::string text;
    size_t kept = 0;
    for (const auto& [begin, work] : places) {
      text += file_.text.substr(kept, begin - kept) + work->text;
      kept = work->span.end;
    }
    return text + file_.text.substr(kept);
  }

  /// A function is proved for buffers that are aligned and apart, and a caller may pass others.
  [[nodiscard]] std::optional<std::string> findDoubtfulCaller(const std::string& text) const {
    bool calleeChanged = false;
    for (size_t i = 0; i < works_.size(); ++i)
      calleeChanged =
          calleeChanged || (functions_[i].isCalled && works_[i].report.status == Status::Optimized);
    if (!calleeChanged) return std::nullopt;
    const std::vector<front::FunctionText> now = front::listFunctions({file_.name, text}, options_.read);
    for (size_t i = 0; i < functions_.size(); ++i) {
      if (!functions_[i].isCalled && !(now.size() == functions_.size() && isSame(functions_[i], now[i])))
        return functions_[i].name;
    }
    return std::nullopt;
  }

  [[nodiscard]] bool isSame(const front::FunctionText& before, const front::FunctionText& after) const {
    try {
      const ir::Function source = before.read();
      const ir::Function target = after.read();
      if (emit::printMlir(source) == emit::printMlir(target)) return true;
      const Deadline& whole = options_.deadline;
      const Deadline deadline = whole.share(0.5);
      return prove::verify({isa_, source}, {isa_, target}, options_.forFunction(source, deadline).proof)
          .proved();
    } catch (const Error&) {
      return false;
    } catch (const OutOfTime&) {
      return false;
    }
  }

  const isa::Isa& isa_;
  const cost::Timing& timing_;
  const NamedText& file_;
  const ModuleOptions& options_;
  std::vector<front::FunctionText> functions_;
  std::vector<Work> works_;
  std::atomic<size_t> waiting_;
};

}  // namespace

std::string_view name(ModuleFunction::Status status) {
  constexpr std::array<std::string_view, 5> kNames{"optimized", "unchanged", "fault", "unknown", "unread"};
  return kNames.at(static_cast<size_t>(status));
}

OptimizedModule optimizeModule(const isa::Isa& isa, const cost::Timing& timing, const NamedText& file,
                               const ModuleOptions& options) {
  return ModuleJob(isa, timing, file, options).run();
}

}  // namespace lanesmith::driver
