// The built-in functions that reach the machine. Each takes effect only where its place is reached.
#include <algorithm>
#include <array>
#include <bit>

#include <fmt/format.h>

#include "isa/language/builtins.h"
#include "isa/language/operators.h"

namespace lanesmith::isa {
namespace {

using term::Term;
using Results = std::span<Term>;

/// Whether this place is reached, then the offset and the buffer of `at`.
std::vector<Slot> accessOf(Assembler& assembler, const Item& at) {
  return {assembler.whole(assembler.reached()), at.pointer().offset, at.pointer().buffer};
}

Address addressAt(Machine& machine, const Inputs& in, size_t first) {
  return {bufferOf(machine, in[first + 1]), in[first]};
}

Item load(Assembler& assembler, Arguments arguments) {
  const size_t count = checkedIndex(arguments[1].integer() - 1, ir::kUnifiedBufferBytes) + 1;
  assembler.traits().loads = true;
  const auto native = [pipe = assembler.traits().pipe](Machine& machine, const Inputs& in, Results out) {
    if (!in[0].is(0)) machine.load(pipe, addressAt(machine, in, 1), out, in[0]);
  };
  const Slot first = assembler.call(native, accessOf(assembler, arguments[0]), 8, count);
  return vectorOf(consecutive(first, count), 8, 8);
}

Item store(Assembler& assembler, Arguments arguments) {
  std::vector<Slot> inputs = accessOf(assembler, arguments[0]);
  std::vector<Slot> enabled;
  for (const Item& item : elementsOf(assembler, arguments[1])) {
    const Guarded guarded = toGuarded(assembler, item);
    assembler.split(guarded.value, 8, inputs);
    enabled.insert(enabled.end(), guarded.value.width / 8, guarded.condition);
  }
  inputs.insert(inputs.end(), enabled.begin(), enabled.end());
  assembler.traits().stores = true;
  const auto native = [pipe = assembler.traits().pipe](Machine& machine, const Inputs& in, Results) {
    if (in[0].is(0)) return;
    std::vector<Term> terms = in.from(3);
    const auto conditions = std::span(terms).subspan(terms.size() / 2);
    if (!in[0].is(1)) {
      for (Term& condition : conditions) condition = condition & in[0];
    }
    machine.store(pipe, addressAt(machine, in, 1), std::span(terms).first(conditions.size()), conditions);
  };
  assembler.call(native, inputs);
  return {};
}

Item copy(Assembler& assembler, Arguments arguments) {
  std::vector<Slot> inputs = accessOf(assembler, arguments[0]);
  const Pointer& from = arguments[1].pointer();
  inputs.insert(inputs.end(),
                {from.offset, from.buffer, assembler.whole(toBits(assembler, arguments[2], 64))});
  assembler.traits().loads = assembler.traits().stores = true;
  const auto native = [pipe = assembler.traits().pipe](Machine& machine, const Inputs& in, Results) {
    const Term length = ite(in[0], in[5], term::constant(64, 0));
    if (!length.is(0)) machine.copy(pipe, addressAt(machine, in, 1), addressAt(machine, in, 3), length);
  };
  assembler.call(native, inputs);
  return {};
}

Item aligned(Assembler& assembler, Arguments arguments) {
  const int64_t bytes = arguments[1].integer();
  if (!std::has_single_bit(static_cast<uint64_t>(bytes)) || bytes > ir::kUnifiedBufferBytes) {
    throw Error(fmt::format("an alignment is a power of two, not {}", bytes));
  }
  const auto alignment = static_cast<int>(bytes);
  assembler.traits().alignment = std::max(assembler.traits().alignment, alignment);
  const auto native = [alignment](Machine& machine, const Inputs& in, Results) {
    if (!in[0].is(0)) machine.requireAligned(addressAt(machine, in, 1), alignment, in[0]);
  };
  if (alignment > 1) assembler.call(native, accessOf(assembler, arguments[0]));
  return {};
}

Item require(Assembler& assembler, Arguments arguments) {
  const Bits holds =
      assembler.ite(assembler.reached(), toBits(assembler, arguments[0], 1), assembler.constant(1, 1));
  assembler.traits().mayFault = true;
  const auto native = [reason = arguments[1].text()](Machine& machine, const Inputs& in, Results) {
    if (!in[0].is(1)) machine.require(in[0], reason);
  };
  assembler.call(native, std::array{assembler.whole(holds)});
  return {};
}

Item refuse(Assembler& assembler, Arguments arguments) {
  const std::string message = "unsupported: " + arguments[0].text();
  if (assembler.depth() == 0) throw Refusal(message);
  const auto native = [message](Machine&, const Inputs& in, Results) {
    if (!in[0].is(0)) throw Error(message);
  };
  assembler.call(native, std::array{assembler.whole(assembler.reached())});
  return {};
}

Item setSpecial(Assembler& assembler, Arguments arguments) {
  assembler.traits().writesSpecial = true;
  const auto native = [name = arguments[0].text()](Machine& machine, const Inputs& in, Results) {
    machine.setSpecial(name, in[0].is(1) ? in[1] : ite(in[0], in[1], machine.special(name)));
  };
  const Slot reached = assembler.whole(assembler.reached());
  assembler.call(native, std::array{reached, assembler.whole(toBits(assembler, arguments[1], 64))});
  return {};
}

Item concrete(Assembler& assembler, Arguments arguments) {
  const auto native = [](Machine& machine, const Inputs& in, Results out) {
    out[0] = in[0].isConstant() ? in[0] : term::constant(in[0].width(), machine.concrete(in[0]));
  };
  const Bits& value = arguments[0].bits();
  return {assembler.bitsOf(assembler.call(native, std::array{assembler.whole(value)}, value.width, 1))};
}

Item address(Assembler& assembler, Arguments arguments) {
  const Slot buffer = assembler.whole(toBits(assembler, arguments[0], Tape::kBufferBits));
  return {Pointer{assembler.whole(toBits(assembler, arguments[1], 64)), buffer}};
}

Item synchronize(Assembler& assembler, Sync event, const Item& id, const std::string& text = {}) {
  if (assembler.depth() > 0) throw Error("synchronization may not depend on run time");
  assembler.traits().synchronizes = true;
  const auto native = [event, text](Machine& machine, const Inputs& in, Results) {
    machine.sync({event.kind, event.pipe, event.other, static_cast<int64_t>(machine.concrete(in[0])), text});
  };
  assembler.call(native, std::array{assembler.whole(toBits(assembler, id, 64))});
  return {};
}

template <Sync::Kind kind>
Item flag(Assembler& assembler, Arguments arguments) {
  return synchronize(assembler, {kind, pipeNamed(arguments[0].text()), pipeNamed(arguments[1].text())},
                     arguments[2]);
}

template <Sync::Kind kind>
Item onePipe(Assembler& assembler, Arguments arguments) {
  return synchronize(assembler, {kind, pipeNamed(arguments[0].text())},
                     arguments.size() > 1 ? arguments[1] : truth(false));
}

Item memoryBarrier(Assembler& assembler, Arguments arguments) {
  return synchronize(assembler, {Sync::Kind::MemoryBarrier, Pipe::Vector}, truth(false), arguments[0].text());
}

constexpr auto kBuiltins = std::to_array<Builtin>({
    {"load", 2, 2, load},
    {"store", 2, 2, store},
    {"copy", 3, 3, copy},
    {"aligned", 2, 2, aligned},
    {"require", 2, 2, require},
    {"refuse", 1, 1, refuse},
    {"special", 1, 1, [](Assembler& to, Arguments a) { return Item{to.special(a[0].text())}; }},
    {"set_special", 2, 2, setSpecial},
    {"concrete", 1, 1, concrete},
    {"address", 2, 2, address},
    {"buffer", 1, 1, [](Assembler& to, Arguments a) { return Item{to.bitsOf(a[0].pointer().buffer)}; }},
    {"offset_of", 1, 1, [](Assembler& to, Arguments a) { return Item{to.bitsOf(a[0].pointer().offset)}; }},
    {"set_flag", 3, 3, flag<Sync::Kind::SetFlag>},
    {"wait_flag", 3, 3, flag<Sync::Kind::WaitFlag>},
    {"acquire", 2, 2, onePipe<Sync::Kind::Acquire>},
    {"release", 2, 2, onePipe<Sync::Kind::Release>},
    {"barrier", 1, 1, onePipe<Sync::Kind::Barrier>},
    {"memory_barrier", 1, 1, memoryBarrier},
});

}  // namespace

std::span<const Builtin> machineBuiltins() { return kBuiltins; }

}  // namespace lanesmith::isa
