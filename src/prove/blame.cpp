#include "prove/blame.h"

#include <algorithm>

#include <fmt/format.h>

#include "prove/nans.h"
#include "prove/spelling.h"

namespace lanesmith::prove {
namespace {

using term::Term;

Term unfiltered(Term term) {
  const bool filtered = !term.isConstant() && term.node().function != nullptr &&
                        filtersNans(*term.node().function) && !exec::asInput(term.node().operands[0]);
  return filtered ? term.node().operands[0] : term;
}

/// Follows one byte of the wrong value, and the byte that should be in its place.
class Tracer final : public exec::Observer {
 public:
  Tracer(const Trial& trial, const Goal& goal)
      : function_(trial.question().target->function()), spell_(trial), goal_(goal) {
    const int width = std::min(8, goal.actual.width());
    for (int low = 0; low < goal.actual.width() && wanted_ == wrong_; low += width) {
      wanted_ = extract(unfiltered(goal.expected), low, width);
      wrong_ = extract(unfiltered(goal.actual), low, width);
    }
  }

  void executed(const ir::Op& op, std::span<const isa::Value* const> operands,
                std::span<const isa::Value> results, std::span<const exec::Access> accesses) override {
    const auto inOperands = [&](Term byte) {
      return std::ranges::any_of(operands,
                                 [&](const isa::Value* value) { return placeIn(*value, byte) >= 0; });
    };
    for (size_t i = 0; i < results.size() && made_.empty(); ++i) {
      if (const int64_t place = placeIn(results[i], wrong_);
          place >= 0 && isVector(function_.typeOf(op.results[i]))) {
        made_ = line(op, fmt::format("puts it in lane {} of {}{}",
                                     place / bytes(function_.typeOf(op.results[i]).element),
                                     nameOf(op.results[i]), sourceOf(op, operands)));
      }
    }
    if (!results.empty() && inOperands(wanted_) &&
        std::ranges::all_of(results, [&](const isa::Value& value) { return placeIn(value, wanted_) < 0; })) {
      lost_ = line(op, "is given the right value and does not pass it on");
    }
    for (const exec::Access& access : accesses) {
      const bool covers = goal_.kind == Goal::Kind::Memory && access.buffer == goal_.at.buffer &&
                          access.offset <= goal_.at.offset && goal_.at.offset < access.offset + access.length;
      if (!access.isStore || storedExactly_) continue;
      storedExactly_ = !wrong_.isConstant() && inOperands(wrong_);
      if (storedExactly_ || covers)
        stored_ = line(op, storedExactly_ ? "stores it" : "is the last store to span it");
    }
  }

  [[nodiscard]] std::vector<std::string> lines() const {
    std::vector<std::string> all{made_.empty() ? lost_ : made_, stored_};
    std::erase(all, "");
    return all;
  }

 private:
  static int64_t placeIn(const isa::Value& value, Term byte) {
    const auto found = std::ranges::find(value.terms, byte);
    return byte.isConstant() || found == value.terms.end() ? -1 : found - value.terms.begin();
  }

  [[nodiscard]] std::string nameOf(ir::ValueId value) const {
    const std::string& name = function_.values[value].name;
    return name.empty() ? "its result" : function_.language == ir::Language::Cce ? name : "%" + name;
  }

  [[nodiscard]] std::string sourceOf(const ir::Op& op, std::span<const isa::Value* const> operands) const {
    for (size_t i = 0; i < operands.size(); ++i) {
      const ir::Type& type = function_.typeOf(op.operands[i]);
      const bool named = !function_.values[op.operands[i]].name.empty();
      if (isVector(type))
        return fmt::format(", from {}, which holds {}", named ? nameOf(op.operands[i]) : "a register",
                           spell_.lanes(type, *operands[i]));
    }
    return "";
  }

  static std::string line(const ir::Op& op, const std::string& what) {
    std::string text = fmt::format("{}: {}", op.location.str(), op.name);
    for (const char* attribute : {"dist", "part"}) {
      const auto* value = std::get_if<std::string>(op.find(attribute));
      if (value != nullptr) text += fmt::format(" {} {}", attribute, *value);
    }
    text += " " + what;
    for (const Location& call : op.location.calls()) text += fmt::format("\n    called from {}", call.str());
    return text;
  }

  const ir::Function& function_;
  Speller spell_;
  const Goal& goal_;
  Term wanted_;
  Term wrong_;
  std::string made_;
  std::string lost_;
  std::string stored_;
  bool storedExactly_ = false;
};

}  // namespace

std::vector<std::string> blame(Trial& trial, const Goal& goal) {
  Tracer tracer(trial, goal);
  std::ignore = trial.run(Side::Target, &tracer);
  return tracer.lines();
}

}  // namespace lanesmith::prove
