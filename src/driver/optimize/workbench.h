// A kernel, lifted: builds it again with any choice of plans, and costs, prints and proves the result.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "analysis/evolution.h"
#include "driver/optimize/optimize.h"
#include "search/lift/generate.h"
#include "search/lift/prepare.h"

namespace lanesmith::driver {

/// Whether a vector instruction of VPTO can be written in `target`.
[[nodiscard]] bool hasInstruction(Target target, const isa::Form& form);

struct Selection {
  /// One for each site. A site with none stays as it is.
  std::vector<std::optional<lift::Plan>> plans;
  /// Hoists and merges in scopes with no plan too.
  bool tidyAll = false;

  [[nodiscard]] bool changesAnything() const;
};

/// The text of a kernel, what that text means, and whether it may replace the source.
struct Attempt {
  std::string text;
  ir::Function function;
  prove::Verdict verdict;
  emit::Lines body;  ///< The new part of the text, if that has a destination.
};

/// One way to lower a logical kernel.
struct Strategy {
  lift::Rote rote = lift::Rote::AsNeeded;
  lift::Grouping grouping = lift::Grouping::Together;
  /// A form of the source that is lifted in its place.
  const ir::Function* restated = nullptr;
  /// Offsets and strides are taken to be aligned, and the proof is left to infer where they must be.
  bool expectsAlignment = false;
};

/// It refers to all that it is made from. Safe to share between threads.
class Workbench {
 public:
  Workbench(const isa::Isa& isa, const cost::Timing& timing, const NamedText& file,
            const ir::Function& source, const OptimizeOptions& options, const Strategy& strategy);
  Workbench(const Workbench&) = delete;
  Workbench& operator=(const Workbench&) = delete;

  [[nodiscard]] const ir::Function& source() const { return source_.function(); }
  /// The source, with all its vector code in scopes.
  [[nodiscard]] const ir::Function& scoped() const { return scoped_; }
  [[nodiscard]] const OptimizeOptions& options() const { return options_; }
  [[nodiscard]] const analysis::ArgumentFacts& arguments() const { return arguments_; }
  [[nodiscard]] const isa::Isa& isa() const { return isa_; }
  /// None unless new C++ replaces some of the input.
  [[nodiscard]] const std::optional<Destination>& destination() const { return destination_; }
  [[nodiscard]] const Deadline& deadline() const { return options_.proof.deadline; }
  [[nodiscard]] const lift::Analysis& analysis() const { return prepared_->analysis; }
  [[nodiscard]] const lift::Lifted& lifted() const { return prepared_->lifted; }
  [[nodiscard]] bool isConfined() const { return prepared_->confined; }
  [[nodiscard]] Selection nothing() const {
    return {std::vector<std::optional<lift::Plan>>(lifted().sites.size())};
  }
  /// Whether the input is already in the language to write.
  [[nodiscard]] bool inputIsOutput() const;
  /// Whether the language to write has the instructions that a site has now.
  [[nodiscard]] bool mayStay(size_t site) const;
  void tell(const std::string& progress) const;

  /// None if a scope would need more registers than there are, and than it did.
  [[nodiscard]] std::optional<ir::Function> assemble(const Selection& selection) const;
  [[nodiscard]] cost::Cost predict(ir::Function function, bool defaultOnly, const Deadline& deadline) const;
  /// Prints `function`, reads the text again and proves what was read against the source.
  [[nodiscard]] Attempt attempt(const ir::Function& function, const Deadline& deadline,
                                std::optional<int64_t> mostSolverEffort = {}) const;

  [[nodiscard]] prove::Verdict prove(const ir::Function& target, const prove::Options& proof) const;
  /// See `Optimized::lostInPlace`. Throws `OutOfTime`.
  [[nodiscard]] std::vector<std::pair<std::string, std::string>> lostInPlace(
      const ir::Function& target, const prove::Verdict& proof) const;

 private:
  [[nodiscard]] std::optional<Destination> ownBody() const;
  [[nodiscard]] std::optional<std::string> newWarning(const Attempt& proved) const;
  [[nodiscard]] Attempt attemptInPlace(const ir::Function& function, const prove::Options& proof) const;
  [[nodiscard]] std::string print(const ir::Function& function) const;
  [[nodiscard]] ir::Function readAgain(const std::string& text) const;

  const isa::Isa& isa_;
  const cost::Timing& timing_;
  const NamedText& file_;
  const OptimizeOptions& options_;
  exec::Program source_;
  analysis::ArgumentFacts arguments_;
  ir::Function scoped_;
  std::unique_ptr<const lift::Prepared> prepared_;
  std::optional<Destination> destination_ = options_.destination ? options_.destination : ownBody();
};

/// `options`, with the preconditions that `verdict` inferred as assumptions.
[[nodiscard]] prove::Options narrowedBy(const prove::Verdict& verdict, prove::Options options);

}  // namespace lanesmith::driver
