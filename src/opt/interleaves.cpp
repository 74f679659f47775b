// A load or a store of two registers interleaves for nothing.
#include <algorithm>
#include <array>
#include <map>

#include <fmt/format.h>

#include "opt/rewriter.h"
#include "opt/shuffles.h"
#include "opt/uses.h"

namespace lanesmith::opt {
namespace {

using ir::Element;
using ir::Type;
using term::Term;
using Bytes = std::vector<Term>;
/// Two registers: the first and the second, or the even and the odd lanes of those.
using Pair = std::array<ValueId, 2>;

constexpr int kLaneBytes = 4;

bool movesWholeRegister(const Statement* access) {
  return access != nullptr && !access->isLoop() && access->info->movesVerbatim;
}

/// The end of `block`, after its last barrier or loop.
std::span<Statement> lastStretch(Block& block) {
  const auto fence = std::find_if(block.rbegin(), block.rend(), [](const Statement& each) {
    return each.is(OpClass::Barrier) || each.isLoop();
  });
  return {fence.base(), block.end()};
}

bool isInLastStretch(Block& block, const Statement& statement) {
  return std::ranges::count(lastStretch(block), statement.results, &Statement::results) > 0;
}

isa::Form pairLoad(Element element) {
  return {"pto.vldsx2",
          {Type::pointer(element), Type::scalar(Element::Index)},
          {2, Type::vreg(element)},
          {{"dist", fmt::format("DINTLV_B{}", ir::bits(element))}}};
}

std::optional<Values> deinterleaveInLoad(Rewriter& rewriter, const Uses& uses, const Statement& shuffle) {
  const Statement* low = rewriter.definition(shuffle.value(0));
  const Statement* high = rewriter.definition(shuffle.value(1));
  if (!movesWholeRegister(low) || !movesWholeRegister(high) ||
      high->address() != low->address() + ir::kRegisterBytes || uses.count(shuffle.value(0)) != 1 ||
      uses.count(shuffle.value(1)) != 1 || !isInLastStretch(rewriter.block(), *low))
    return std::nullopt;
  return rewriter.add(pairLoad(shuffle.info->form.results[0].element), {low->address(), Index(0)},
                      low->source);
}

std::array<Bytes, 2> deinterleaved(const Bytes& first, const Bytes& second) {
  std::array<Bytes, 2> sides;
  for (const Bytes* bytes : {&first, &second}) {
    for (size_t i = 0; i < bytes->size(); ++i) sides[i / kLaneBytes % 2].push_back((*bytes)[i]);
  }
  return sides;
}

/// A load, and a conversion of its result for each side.
struct Loading {
  const OpInfo* load = nullptr;
  std::array<size_t, 2> results{};
  std::array<const OpInfo*, 2> conversions{};
};
/// By the load and the conversion, which may be null, of each of two adjacent registers.
using Loadings = std::map<std::pair<const OpInfo*, const OpInfo*>, std::optional<Loading>>;

/// Makes the even and the odd lanes of two registers from what those are made from. Throws `NoMatch`.
class Dealer {
 public:
  Dealer(Rewriter& rewriter, Loadings& loadings)
      : rewriter_(rewriter), ops_(*rewriter.nest().ops), loadings_(loadings) {}

  [[nodiscard]] bool sparedShuffle() const { return sparedShuffle_; }

  Pair deal(const Pair& pair) {
    if (const auto known = dealt_.find(pair); known != dealt_.end()) return known->second;
    if (pair[0] == pair[1] && rewriter_.isUniform(pair[0])) return pair;
    const Statement* first = rewriter_.definition(pair[0]);
    const Statement* second = rewriter_.definition(pair[1]);
    if (first == nullptr || second == nullptr || first->info != second->info) throw NoMatch{};
    if (isShuffle(*first)) return dealt_[pair] = fromShuffle(pair);
    if (first->is(OpClass::Load)) return dealt_[pair] = fromLoads(*first, *second, nullptr);
    if (!first->is(OpClass::LaneWise) || first->results.size() != 1) throw NoMatch{};
    const auto loadOf = [&](const Statement& conversion) {
      const Statement* load =
          conversion.info->text("part").empty() ? nullptr : rewriter_.definition(conversion.value(0));
      return load != nullptr && load->is(OpClass::Load) && conversion.operands.size() == 2 &&
                     rewriter_.isUnmasked(conversion)
                 ? load
                 : nullptr;
    };
    if (loadOf(*first) != nullptr && loadOf(*second) != nullptr)
      return dealt_[pair] = fromLoads(*loadOf(*first), *loadOf(*second), first);
    std::array sides{*first, *first};
    for (size_t i = 0; i < first->operands.size(); ++i) {
      if (std::holds_alternative<Index>(first->operands[i])) {
        if (first->operands[i] != second->operands[i]) throw NoMatch{};
        continue;
      }
      const auto [even, odd] = deal({first->value(i), second->value(i)});
      sides[0].operands[i] = even;
      sides[1].operands[i] = odd;
    }
    return dealt_[pair] = {rewriter_.add(sides[0])[0], rewriter_.add(sides[1])[0]};
  }

 private:
  static bool isShuffle(const Statement& statement) {
    return statement.is(OpClass::CrossLane) && statement.results.size() == 2 &&
           std::ranges::all_of(statement.info->form.operands, ir::isVector);
  }

  /// Through so many shuffles. It notes each value on the way.
  const Bytes& bytesOf(ValueId value, int depth) {
    if (const auto known = bytes_.find(value); known != bytes_.end()) return known->second;
    const Statement* maker = rewriter_.definition(value);
    if (depth == 0 || maker == nullptr || !isShuffle(*maker)) {
      for (int at = 0; at < ir::kRegisterBytes; ++at)
        bytes_[value].push_back(pool_.variable(8, {static_cast<int32_t>(value + 1), at}));
      return bytes_[value];
    }
    std::vector<isa::Value> operands;
    forEachUse(*maker, [&](ValueId operand) { operands.push_back({bytesOf(operand, depth - 1)}); });
    for (size_t i = 0; isa::Value & result : ops_.run(*maker->info, pool_, operands).results)
      bytes_.try_emplace(maker->results[i++], std::move(result.terms));
    return bytes_[value];
  }

  Pair fromShuffle(const Pair& pair) {
    bytes_.clear();
    const Bytes& first = bytesOf(pair[0], 2);
    Pair sides{};
    for (size_t side = 0; const Bytes& wanted : deinterleaved(first, bytesOf(pair[1], 2))) {
      const auto found =
          std::ranges::find_if(bytes_, [&](const auto& each) { return each.second == wanted; });
      if (found == bytes_.end()) throw NoMatch{};
      sides[side++] = found->first;
    }
    sparedShuffle_ = true;
    return sides;
  }

  std::vector<isa::Value> loaded(const OpInfo& load, int64_t address) {
    return ops_
        .run(load, pool_,
             std::array{analysis::filled(load.form.operands[0], address),
                        analysis::filled(load.form.operands[1], 0)})
        .results;
  }

  Bytes converted(const OpInfo* conversion, const isa::Value& value) {
    if (conversion == nullptr) return value.terms;
    return ops_.run(*conversion, pool_, std::array{value, analysis::filled(conversion->form.operands[1], 1)})
        .results[0]
        .terms;
  }

  std::optional<Loading> findLoading(const OpInfo& load, const OpInfo* conversion) {
    const std::array<Bytes, 2> wanted = deinterleaved(converted(conversion, loaded(load, 0)[0]),
                                                      converted(conversion, loaded(load, load.extent)[0]));
    std::vector<const OpInfo*> loads = ops_.variants(load, "dist");
    loads.push_back(ops_.find(pairLoad(Element::U32)));
    const std::vector<const OpInfo*> parts =
        conversion != nullptr ? ops_.variants(*conversion, "part") : std::vector{conversion};
    for (const OpInfo* wider : loads) {
      if (wider == nullptr || wider->extent != 2 * load.extent) continue;
      Loading loading{wider};
      std::array isFound{false, false};
      for (size_t result = 0; const isa::Value& value : loaded(*wider, 0)) {
        for (const OpInfo* part : parts) {
          const auto side =
              static_cast<size_t>(std::ranges::find(wanted, converted(part, value)) - wanted.begin());
          if (side == wanted.size()) continue;
          isFound[side] = true;
          loading.results[side] = result;
          loading.conversions[side] = part;
        }
        ++result;
      }
      if (isFound[0] && isFound[1]) return loading;
    }
    return std::nullopt;
  }

  Pair fromLoads(const Statement& first, const Statement& second, const Statement* conversion) {
    if (first.info != second.info || first.operands.size() != 2 || first.results.size() != 1 ||
        second.address() != first.address() + first.info->extent ||
        !isInLastStretch(rewriter_.block(), first))
      throw NoMatch{};
    const std::pair key(first.info, conversion != nullptr ? conversion->info : nullptr);
    if (!loadings_.contains(key)) loadings_[key] = findLoading(*key.first, key.second);
    const std::optional<Loading>& loading = loadings_[key];
    if (!loading) throw NoMatch{};
    const Values registers = rewriter_.add({loading->load, first.operands, {}, first.source});
    Pair sides{};
    for (const size_t side : {0, 1}) {
      sides[side] = registers[loading->results[side]];
      if (conversion == nullptr) continue;
      // The old mask may govern only the lanes of the old part.
      const ValueId all = rewriter_.allLanes(ir::bytes(conversion->info->form.operands[0].element));
      sides[side] =
          rewriter_.add({loading->conversions[side], {sides[side], all}, {}, conversion->source})[0];
    }
    return sides;
  }

  Rewriter& rewriter_;
  const analysis::OpTable& ops_;
  Loadings& loadings_;
  term::Pool pool_{term::Pool::Mode::Prove};
  std::map<Pair, Pair> dealt_;
  std::map<ValueId, Bytes> bytes_;
  bool sparedShuffle_ = false;
};

std::optional<Values> interleaveInStore(Rewriter& rewriter, Loadings& loadings, const Statement& second) {
  const auto isWholeStore = [&](const Statement& each) {
    return each.is(OpClass::Store) && movesWholeRegister(&each) && each.results.empty() &&
           rewriter.isUnmasked(each);
  };
  if (!isWholeStore(second)) return std::nullopt;
  Block& block = rewriter.block();
  const std::span<Statement> stretch = lastStretch(block);
  const auto first = std::ranges::find_if(stretch, [&](const Statement& each) {
    return isWholeStore(each) && each.address() + ir::kRegisterBytes == second.address();
  });
  if (first == stretch.end()) return std::nullopt;
  const auto position = static_cast<size_t>(&*first - block.data());
  Dealer dealer(rewriter, loadings);
  const auto [even, odd] = dealer.deal({first->value(0), second.value(0)});
  if (!dealer.sparedShuffle()) throw NoMatch{};
  const Type word = Type::vreg(Element::U32);
  rewriter.add(
      {"pto.vstsx2",
       {word, word, Type::pointer(Element::U32), Type::scalar(Element::Index), Type::mask(kLaneBytes)},
       {},
       {{"dist", "INTLV_B32"}}},
      {even, odd, second.address() - ir::kRegisterBytes, Index(0), rewriter.allLanes(kLaneBytes)},
      second.source);
  rewriter.erase(position);
  return Values{};
}

}  // namespace

bool deinterleaveInLoads(LoopNest& nest) {
  const Uses uses(nest.body);
  return Rewriter::run(nest, [&](Rewriter& rewriter, const Statement& shuffle) {
    return shuffle.isNamed("pto.vdintlv") ? deinterleaveInLoad(rewriter, uses, shuffle) : std::nullopt;
  });
}

bool interleaveInStores(LoopNest& nest) {
  Loadings loadings;
  return Rewriter::run(nest, [&](Rewriter& rewriter, const Statement& store) {
    return interleaveInStore(rewriter, loadings, store);
  });
}

}  // namespace lanesmith::opt
