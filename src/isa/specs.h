#pragma once

#include <map>
#include <mutex>
#include <unordered_map>

#include "isa/compile.h"

namespace lanesmith::isa {

struct Isa::Specs {
  explicit Specs(std::vector<NamedText> files);

  /// The declarations of the op with this full name; none if it has no spec.
  [[nodiscard]] std::span<const OpSpec* const> of(std::string_view name) const;
  /// Why the op `name` has no spec.
  [[nodiscard]] std::string whyUnknown(std::string_view name) const;

  Library library;
  std::vector<std::string> names;  ///< In the order of the files.
  std::map<std::string, std::vector<const OpSpec*>, std::less<>> ops;

  /// An entry never changes or goes away, so an `Instruction` can point at it.
  using Cache = std::unordered_map<Form, std::unique_ptr<Instruction::Bound>, FormHash>;
  mutable std::mutex mutex;
  mutable Cache typedMasks;
  mutable Cache untypedMasks;
};

}  // namespace lanesmith::isa
