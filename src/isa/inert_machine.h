#pragma once

#include <algorithm>

#include "isa/machine.h"

namespace lanesmith::isa {

/// A machine with no memory, faults or state, for looking at one instruction. A subclass overrides what it
/// wants to see.
class InertMachine : public Machine {
 public:
  explicit InertMachine(term::Pool& pool) : pool_(pool) {}

  term::Pool& pool() override { return pool_; }
  void load(Pipe /*pipe*/, const Address& /*at*/, std::span<term::Term> bytes, term::Term /*when*/) override {
    std::ranges::generate(bytes, [this] { return arbitrary(8); });
  }
  void store(Pipe /*pipe*/, const Address& /*at*/, std::span<const term::Term> /*bytes*/,
             std::span<const term::Term> /*enabled*/) override {}
  void copy(Pipe /*pipe*/, const Address& /*to*/, const Address& /*from*/, term::Term /*length*/) override {}
  void requireAligned(const Address& /*at*/, int /*alignment*/, term::Term /*when*/) override {}
  void require(term::Term /*condition*/, std::string_view /*reason*/) override {}
  void sync(const Sync& /*event*/) override {}
  term::Term special(std::string_view /*name*/) override { return term::wide(0); }
  void setSpecial(std::string_view /*name*/, term::Term /*value*/) override {}
  uint64_t concrete(term::Term value) override { return value.isConstant() ? value.value() : 0; }
  /// All ones, which nothing takes for a cleared lane.
  term::Term arbitrary(int width) override { return term::constant(width, ~uint64_t{0}); }
  void rely(const Fact& /*fact*/) override {}

 private:
  term::Pool& pool_;
};

}  // namespace lanesmith::isa
