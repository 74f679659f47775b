// Store-to-load forwarding and dead stores. The specs say which byte goes where.
#include <algorithm>
#include <ranges>

#include "analysis/access.h"
#include "ir/barrier.h"
#include "opt/memory.h"
#include "opt/rewriter.h"
#include "opt/simplify.h"
#include "opt/uses.h"

namespace lanesmith::opt {
namespace {

using analysis::Access;
using ir::Element;
using ir::Type;
using term::Term;

/// Where the load is taken to be, with room below for the stores.
constexpr int64_t kOrigin = 4096;

/// The bytes of the register `value` are the variables of the space `value + 1`. Space 0 is memory.
class Forwarder {
 public:
  Forwarder(Rewriter& rewriter, const Uses& uses, const Statement& load)
      : rewriter_(rewriter), uses_(uses), load_(load) {}

  Values forward() {
    const Access read = *accessOf(load_);
    if (!read.extent || load_.mask() || !std::ranges::all_of(load_.info->form.results, ir::isVector))
      throw NoMatch{};
    Block& block = rewriter_.block();
    size_t first = block.size();
    while (first > 0 && std::ssize(memory_) < *read.extent) {
      for (const Access& write : analysis::accessesIn(std::span(&block[--first], 1))) {
        if (!write.isStore || !mayOverlap(write, read)) continue;
        if (!write.loops.empty()) throw NoMatch{};
        record(*write.statement, *read.extent);
      }
    }
    if (std::ssize(memory_) < *read.extent) throw NoMatch{};

    Values results;
    for (const isa::Value& loaded : run(load_, kOrigin, true).results)
      results.push_back(rebuild(fromRegisters(loaded.terms)));
    // Through the load, these barriers also ordered the stores that come after it.
    for (Statement& between : std::span(block).subspan(first)) {
      if (between.is(OpClass::Barrier) && between.info->text("kind") == "VST_VLD")
        between.info = &barrierOf(rewriter_.nest(), ir::kFullBarrier);
    }
    return results;
  }

 private:
  analysis::Evaluation run(const Statement& statement, int64_t address, bool unmasked) {
    std::vector<isa::Value> operands;
    for (size_t i = 0; i < statement.operands.size(); ++i) {
      const Type& type = statement.info->form.operands[i];
      if (const auto* index = std::get_if<Index>(&statement.operands[i])) {
        operands.push_back(analysis::filled(type, isPointer(type) ? address : index->constant()));
      } else if (isMask(type)) {
        operands.push_back(unmasked ? analysis::filled(type, 1) : *rewriter_.constantOf(statement.value(i)));
      } else {
        operands.push_back({bytesOf(statement.value(i))});
      }
    }
    return rewriter_.nest().ops->run(*statement.info, pool_, operands);
  }

  std::vector<Term> bytesOf(ValueId value) {
    std::vector<Term> bytes;
    for (int at = 0; at < ir::kRegisterBytes; ++at)
      bytes.push_back(pool_.variable(8, {static_cast<int32_t>(value + 1), at}));
    return bytes;
  }

  /// Stores come from the latest back, so a byte that is known stays.
  void record(const Statement& store, int64_t extent) {
    const std::optional<int64_t> gap = (store.address() - load_.address()).asConstant();
    if (!gap || store.info->extent == 0 || !isVector(store.info->form.operands.front())) throw NoMatch{};
    const auto isHidden = [&](ValueId result) { return uses_.seenOnlyUnder(result, *store.mask()); };
    const bool unmasked = rewriter_.isUnmasked(store) || (gap == 0 && store.info->extent == extent &&
                                                          std::ranges::all_of(load_.results, isHidden));
    if (!unmasked && rewriter_.constantOf(*store.mask()) == nullptr) throw NoMatch{};
    for (const auto& [offset, byte] : run(store, kOrigin + *gap, unmasked).stored) {
      if (offset >= kOrigin && offset < kOrigin + extent) memory_.emplace(offset, byte);
    }
  }

  /// Notes the registers that the bytes come from.
  std::vector<Term> fromRegisters(std::vector<Term> bytes) {
    sources_.clear();
    for (Term& byte : bytes) {
      if (byte.isConstant()) continue;
      const term::Node* loaded = term::wholeNode(byte, term::Kind::Variable);
      if (loaded == nullptr) throw NoMatch{};
      byte = memory_.at(loaded->symbol.index);
      const term::Node* stored = term::wholeNode(byte, term::Kind::Variable);
      if (stored == nullptr) throw NoMatch{};
      const auto source = static_cast<ValueId>(stored->symbol.space - 1);
      if (std::ranges::count(sources_, source) == 0) sources_.push_back(source);
    }
    if (sources_.empty() || sources_.size() > 2) throw NoMatch{};
    return bytes;
  }

  ValueId rebuild(const std::vector<Term>& wanted) {
    const ValueId a = sources_.front();
    const ValueId b = sources_.back();
    if (const std::optional<int64_t> kept = keptBits(wanted, bytesOf(a))) {
      return *kept == UINT32_MAX
                 ? a
                 : rewriter_.compute("pto.vand", Element::U32, {a, rewriter_.splat(Element::U32, *kept)});
    }
    for (const Element element :
         {load_.info->form.results.front().element, Element::U32, Element::U16, Element::U8}) {
      const Type type = Type::vreg(element);
      const Type mask = Type::mask(std::min(ir::bytes(element), 4));
      const std::vector<isa::Form> shuffles{{"pto.vdup", {type, mask}, {type}, {{"position", "LOWEST"}}},
                                            {"pto.vdintlv", {type, type}, {type, type}},
                                            {"pto.vintlv", {type, type}, {type, type}}};
      for (const isa::Form& form : shuffles) {
        Statement shuffle{rewriter_.nest().ops->find(form), {a, b}, {}, load_.source};
        if (shuffle.info == nullptr) continue;
        const std::vector<isa::Value> results = run(shuffle, 0, true).results;
        const auto found = std::ranges::find(results, wanted, &isa::Value::terms);
        if (found == results.end()) continue;
        if (isMask(form.operands.back()))
          shuffle.operands.back() = rewriter_.allLanes(ir::bytes(mask.element));
        return rewriter_.add(std::move(shuffle))[found - results.begin()];
      }
    }
    throw NoMatch{};
  }

  /// The bits of each 32-bit lane of `from` that `wanted` keeps, if it clears the others.
  static std::optional<int64_t> keptBits(const std::vector<Term>& wanted, const std::vector<Term>& from) {
    int64_t kept = 0;
    for (size_t i = 0; i < wanted.size(); ++i) {
      const bool keeps = !wanted[i % 4].is(0);
      if (keeps ? wanted[i] != from[i] : !wanted[i].is(0)) return std::nullopt;
      if (keeps) kept |= int64_t{0xff} << 8 * (i % 4);
    }
    return kept;
  }

  Rewriter& rewriter_;
  const Uses& uses_;
  const Statement& load_;
  term::Pool pool_;
  std::map<int64_t, Term> memory_;
  Values sources_;
};

/// Finds the stores of the block before `store` that it overwrites unread. A store is known by its position.
void findOverwritten(Rewriter& rewriter, const Statement& store, std::vector<size_t>& dead) {
  const Block& block = rewriter.block();
  const Access write = *accessOf(store);
  for (size_t at = block.size(); at-- > 0;) {
    for (const Access& earlier : analysis::accessesIn(std::span(&block[at], 1))) {
      if (!mayOverlap(earlier, write)) continue;
      if (!earlier.isStore) return;
      const std::optional<int64_t> gap = (earlier.statement->address() - store.address()).asConstant();
      if (!earlier.loops.empty() || !earlier.extent || !gap || *gap < 0 ||
          *gap + *earlier.extent > *write.extent)
        continue;
      const bool sameLanes =
          earlier.statement->info == store.info && earlier.statement->mask() == store.mask();
      if (sameLanes || rewriter.isUnmasked(store)) dead.push_back(at);
    }
  }
}

}  // namespace

bool forwardStores(LoopNest& nest) {
  if (!hasBarrier(nest.body)) return false;
  const Uses uses(nest.body);
  return Rewriter::run(nest, [&](Rewriter& rewriter, const Statement& load) {
    return load.is(OpClass::Load) ? std::optional(Forwarder(rewriter, uses, load).forward()) : std::nullopt;
  });
}

bool removeDeadStores(LoopNest& nest, const Scratch& scratch) {
  std::vector<Access> reads = analysis::accessesIn(nest.body);
  std::erase_if(reads, [](const Access& access) { return access.isStore; });
  const bool overwrites = hasBarrier(nest.body);
  return Rewriter::run(nest, [&](Rewriter& rewriter, const Statement& store) -> std::optional<Values> {
    if (!store.is(OpClass::Store)) return std::nullopt;
    const Access write = *accessOf(store);
    if (write.root->kind == Atom::Kind::Value && scratch.contains(static_cast<ValueId>(write.root->id)) &&
        std::ranges::none_of(reads, [&](const Access& read) { return mayAlias(read, write); }))
      return Values{};
    std::vector<size_t> dead;
    if (overwrites && write.extent) findOverwritten(rewriter, store, dead);
    if (dead.empty()) return std::nullopt;
    for (const size_t at : dead) rewriter.erase(at);
    rewriter.block().push_back(store);
    return Values{};
  });
}

bool keepInRegisters(LoopNest& nest, const Scratch& scratch) {
  bool changed = forwardStores(nest);
  changed |= removeDeadStores(nest, scratch);
  if (changed) simplify(nest);
  return removeBarriers(nest) || changed;
}

}  // namespace lanesmith::opt
