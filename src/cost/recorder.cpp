#include "cost/recorder.h"

#include <tuple>
#include <utility>

#include <fmt/format.h>

#include "cost/hardware_loop.h"
#include "ir/barrier.h"
#include "support/limits.h"

namespace lanesmith::cost {

Recorder::Recorder(const Model& model, const ir::Function& function, std::vector<Slot>& slots,
                   const Outline& outline)
    : model_(model),
      function_(function),
      slots_(slots),
      trace_{.sites = outline.sites, .loops = outline.loops} {
  const auto isRegister = [&](ir::ValueId value) {
    return !isScalar(function.typeOf(value)) && !isPointer(function.typeOf(value));
  };
  forms_.reserve(outline.sites.size());
  for (const Site& site : outline.sites) {
    Form& form = forms_.emplace_back();
    std::ranges::copy_if(site.op->operands, std::back_inserter(form.reads), isRegister);
    std::ranges::copy_if(site.op->results, std::back_inserter(form.writes), isRegister);
    form.mask = maskOperand(function, *site.op);
  }
}

int Recorder::maskBytesOf(ir::ValueId mask) const {
  const int made = slots_[mask].maskBytes;
  return made != 0 ? made : ir::bytes(function_.typeOf(mask).element);
}

void Recorder::classify(Form& form, int site, int maskBytes) const {
  const ir::Op& op = *trace_.sites[site].op;
  const auto entry = model_.classify(function_, op, maskBytes);
  form.maskBytes = maskBytes;
  form.unit = entry ? model_.rates[*entry].unit : SubUnit::None;
  form.step = {.site = static_cast<uint32_t>(site), .entry = static_cast<uint16_t>(entry.value_or(0))};
  for (const ir::ValueId result : form.writes) {
    if (function_.typeOf(result).is(ir::Type::Kind::Register)) ++form.step.registers;
    if (function_.typeOf(result).is(ir::Type::Kind::Mask)) ++form.step.masks;
  }
  if (form.unit != SubUnit::Barrier) return;
  using enum ir::AccessGroup;
  const ir::Barrier barrier = ir::barrierOfKind(op.text("kind"));
  form.step.awaitsLoads = barrier.isFull() || barrier.awaits[indexOf(VectorLoad)];
  form.step.awaitsStores = barrier.isFull() || barrier.awaits[indexOf(VectorStore)];
  form.holdsLoads = barrier.isFull() || barrier.holds[indexOf(VectorLoad)];
  form.holdsStores = barrier.isFull() || barrier.holds[indexOf(VectorStore)];
}

void Recorder::passThrough(const Form& form) {
  Slot latest;
  for (const ir::ValueId operand : form.reads) {
    Slot slot = slots_[operand];
    if (function_.typeOf(operand).is(ir::Type::Kind::Mask)) slot.maskBytes = maskBytesOf(operand);
    if (std::tie(slot.scope, slot.step) >= std::tie(latest.scope, latest.step)) latest = slot;
  }
  for (const ir::ValueId result : form.writes) {
    latest.contents = slots_[result].contents;
    slots_[result] = latest;
  }
}

void Recorder::record(int site, uint16_t banks, uint8_t passes) {
  Form& form = forms_[site];
  const int maskBytes = form.mask ? maskBytesOf(*form.mask) : 0;
  if (maskBytes != form.maskBytes) classify(form, site, maskBytes);
  if (form.unit == SubUnit::None) return passThrough(form);
  if (++steps_ > limits::kScheduledInstructions) {
    throw LimitExceeded(trace_.sites[site].op->location,
                        fmt::format("the kernel executes more than the limit of {} vector instructions; "
                                    "cost a shorter run, with --arg if its length is an argument",
                                    limits::kScheduledInstructions));
  }
  const auto index = static_cast<uint32_t>(scope_.steps.size());
  const auto scope = static_cast<int32_t>(trace_.scopes.size());
  Step& step = scope_.steps.emplace_back(form.step);
  step.firstInput = static_cast<uint32_t>(scope_.inputs.size());
  step.banks = banks;
  step.passes = passes;
  step.before = std::exchange(pending_, {});
  for (const ir::ValueId operand : form.reads) {
    if (slots_[operand].scope == scope) scope_.inputs.push_back(slots_[operand].step);
  }
  if (form.unit == SubUnit::Load && loadBarrier_) scope_.inputs.push_back(*loadBarrier_);
  if (form.unit == SubUnit::Store && storeBarrier_) scope_.inputs.push_back(*storeBarrier_);
  if (form.holdsLoads) loadBarrier_ = index;
  if (form.holdsStores) storeBarrier_ = index;
  step.inputCount = static_cast<uint8_t>(scope_.inputs.size() - step.firstInput);
  for (const ir::ValueId result : form.writes) {
    Slot& slot = slots_[result];
    slot.scope = scope;
    slot.step = index;
  }
}

void Recorder::add(const Control& work) {
  addTo(pending_.scalars, work.scalars);
  addTo(pending_.divides, work.divides);
}

void Recorder::enterLoop(int loop) {
  if (loop != kNoLoop && trace_.loops[loop].obstacle.empty()) addTo(pending_.loops, 1);
}

void Recorder::beginIteration(int loop, int64_t trip, int64_t trips) {
  if (loop == kNoLoop) return;
  Loop& record = trace_.loops[loop];
  ++record.iterations;
  if (!record.obstacle.empty()) {
    addTo(pending_.branches, 1);
  } else if (trip > 0) {
    addTo(pending_.repeats, 1);
  }
  // Among runs of one length, a later one is nearer to the steady state of the loops around it.
  const bool better =
      trips > record.sample.trips || (trips == record.sample.trips && record.parent != kNoLoop &&
                                      trace_.loops[record.parent].sample.end == 0);
  if (trip == (trips - 1) / 2 && better)
    record.sample = {trace_.scopes.size(), static_cast<uint32_t>(scope_.steps.size()), 0, 0, trips};
}

void Recorder::endIteration(int loop, int64_t trip, int64_t trips) {
  if (loop == kNoLoop) return;
  pending_.exits |= trip + 1 == trips && trace_.loops[loop].obstacle.empty();
  Loop::Sample& sample = trace_.loops[loop].sample;
  if (sample.trips == 0 || sample.nextEnd != 0) return;
  const auto end = static_cast<uint32_t>(scope_.steps.size());
  if (sample.end != 0 || trip + 1 >= trips) sample.nextEnd = end;
  if (sample.end == 0) sample.end = end;
}

void Recorder::endScope() {
  pending_ = {};
  if (scope_.steps.empty()) return;
  trace_.scopes.push_back(std::exchange(scope_, {.queued = true}));
  loadBarrier_ = storeBarrier_ = std::nullopt;
}

Trace Recorder::finish() && {
  endScope();
  return std::move(trace_);
}

}  // namespace lanesmith::cost
