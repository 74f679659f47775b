#include "search/lift/collapse.h"

#include <algorithm>
#include <utility>

#include "ir/integers.h"
#include "search/lanes.h"
#include "support/hash.h"

namespace lanesmith::lift {
namespace {

using ir::Element;
using ir::Type;
using term::Term;

/// Each value of a table runs in the low bytes of a lane of this size, where every conversion leaves it.
constexpr size_t kLaneBytes = 4;
constexpr size_t kLanes = ir::kRegisterBytes / kLaneBytes;

constexpr size_t kLongestChain = 12;

/// An op whose vector operands are all the value before it, or else constants.
struct Link {
  Operation operation;
  std::vector<std::optional<int64_t>> constants;  ///< For each vector operand.
};
using Chain = std::vector<Link>;
using Table = std::vector<Term>;

/// A vector whose lanes take the results of several chains in turn, each for one lane of `source`.
struct Derivation {
  int source = 0;
  std::vector<Chain> phases{{}};
};

bool converts(const Link& link) { return link.operation.name == "pto.vcvt"; }

class Collapser {
 public:
  Collapser(const Analysis& analysis, const Tile& tile) : analysis_(analysis), tile_(tile) {
    for (const Vector& vector : tile.vectors) derivations_.push_back(derive(vector));
  }

  std::optional<Tile> collapse() && {
    for (Sink sink : tile_.sinks) {
      sink.vector = copy(sink.vector);
      made_.sinks.push_back(std::move(sink));
    }
    return changed_ ? std::optional(std::move(made_)) : std::nullopt;
  }

 private:
  [[nodiscard]] Derivation derive(const Vector& vector) const {
    const Derivation own{static_cast<int>(derivations_.size())};
    if (const auto* merged = std::get_if<Merge>(&vector.source)) {
      Derivation both = derivations_[merged->sources.front()];
      const Derivation& odd = derivations_[merged->sources.back()];
      for (size_t lane = 0; lane < merged->sources.size(); ++lane) {
        if (merged->sources[lane] != merged->sources[lane % 2]) return own;
      }
      if (both.source != odd.source || both.phases.size() + odd.phases.size() != 2 || vector.lanes % 2 != 0)
        return own;
      both.phases.push_back(odd.phases.front());
      return both;
    }
    const auto* compute = std::get_if<Compute>(&vector.source);
    if (compute == nullptr || vector.bits == 1) return own;
    Link link{compute->operation};
    std::optional<int> from;
    for (const int operand : compute->operands) {
      const auto* splat = std::get_if<Splat>(&tile_.vectors[operand].source);
      link.constants.push_back(splat != nullptr ? std::optional(splat->bits) : std::nullopt);
      if (splat == nullptr && std::exchange(from, operand).value_or(operand) != operand) return own;
    }
    const auto isUnknown = [](const auto& operand) {
      const auto* scalar = std::get_if<ScalarOperand>(&operand);
      return scalar != nullptr && scalar->value;
    };
    if (!from || std::ranges::any_of(link.operation.operands, isUnknown)) return own;
    Derivation longer = derivations_[*from];
    if (const int bits = tile_.vectors[longer.source].bits; bits != 8 && bits != 16) return own;
    if (longer.phases.front().size() == kLongestChain) return own;
    for (Chain& chain : longer.phases) chain.push_back(link);
    return longer;
  }

  [[nodiscard]] std::optional<isa::Form> formOf(const Operation& operation) const {
    const auto vectorOf = [](Element element) {
      return Type::vreg(element == Element::BF16x2 ? Element::BF16 : element);
    };
    isa::Form form{operation.name, {}, {vectorOf(operation.result)}};
    for (const auto& operand : operation.operands) {
      const auto* element = std::get_if<Element>(&operand);
      form.operands.push_back(element != nullptr ? vectorOf(*element)
                                                 : Type::scalar(std::get<ScalarOperand>(operand).element));
    }
    form.operands.push_back(Type::mask(ir::bytes(form.operands.front().element)));
    for (const char* part : {"", "EVEN", "P0"}) {
      form.attributes = operation.attributes;
      if (*part != '\0') form.attributes.push_back({"part", part});
      if (analysis_.isa().find(form)) return form;
    }
    return std::nullopt;
  }

  /// Empty if an op has no form.
  Table run(const Chain& chain, Table table) {
    for (const Link& link : chain) {
      const std::optional<isa::Form> form = formOf(link.operation);
      if (!form) return {};
      const isa::Instruction instruction = analysis_.isa().bind(*form);
      for (size_t first = 0; first < table.size(); first += kLanes)
        run(link, *form, instruction, std::span(table).subspan(first, kLanes));
    }
    return table;
  }

  void run(const Link& link, const isa::Form& form, const isa::Instruction& instruction,
           std::span<Term> lanes) {
    std::vector<isa::Value> operands;
    for (auto constant = link.constants.begin(); const auto& operand : link.operation.operands) {
      const auto* scalar = std::get_if<ScalarOperand>(&operand);
      isa::Value& value =
          operands.emplace_back(filled(form.operands[operands.size()], scalar != nullptr ? scalar->bits : 0));
      if (scalar != nullptr) continue;
      for (size_t lane = 0; lane < kLanes; ++lane) {
        const Term bits =
            *constant ? term::constant(32, static_cast<uint64_t>(**constant)) : term::zext(lanes[lane], 32);
        term::split(bits, std::span(value.terms).subspan(lane * kLaneBytes, kLaneBytes));
      }
      ++constant;
    }
    operands.push_back(filled(form.operands.back(), 1));
    const Table bytes =
        evaluate(instruction, analysis_.function().entryCtrl, pool_, operands, 1).results[0].terms;
    for (size_t lane = 0; lane < kLanes; ++lane)
      lanes[lane] = term::join(std::span(bytes).subspan(lane * kLaneBytes, ir::bytes(link.operation.result)));
  }

  /// Between the types that `chain` has or that hold them, rounding as it does or to nearest.
  [[nodiscard]] std::vector<Link> conversionsFor(const Chain& chain) const {
    std::vector elements{Element::F16, Element::BF16, Element::F32};
    std::vector<ir::Attribute> allowed{{"rnd", "R"}, {"sat", "SAT"}, {"sat", "NOSAT"}};
    for (const Link& link : chain) {
      for (const Element element :
           {std::get<Element>(link.operation.operands.front()), link.operation.result}) {
        if (std::ranges::count(elements, element) == 0 && element != Element::BF16x2)
          elements.push_back(element);
      }
      std::ranges::copy(link.operation.attributes, std::back_inserter(allowed));
    }
    std::vector<Link> links;
    for (auto& [form, listed, evidence] : analysis_.isa().forms("pto.vcvt", elements)) {
      std::erase_if(form.attributes, [](const ir::Attribute& each) { return each.name == "part"; });
      std::ranges::sort(form.attributes, {}, &ir::Attribute::name);
      const Operation operation{
          form.name, form.attributes, {form.operands[0].element}, form.results[0].element};
      const auto isAllowed = [&](const ir::Attribute& each) { return std::ranges::count(allowed, each) > 0; };
      if (listed && std::ranges::all_of(form.attributes, isAllowed) &&
          std::ranges::count(links, operation, &Link::operation) == 0)
        links.push_back({operation, {std::nullopt}});
    }
    return links;
  }

  /// A shift left, a shift right and a mask, as far as each is needed, that give `wanted` for `inputs`.
  static std::vector<Chain> bitFieldsFor(const Table& inputs, const Table& wanted) {
    const int bits = inputs.front().width();
    if (wanted.front().width() != bits || !std::ranges::all_of(wanted, &Term::isConstant)) return {};
    uint64_t kept = 0;
    for (const Term value : wanted) kept |= value.value();
    std::vector<Chain> chains;
    for (const ir::Sign sign : {ir::Sign::Signed, ir::Sign::Unsigned}) {
      const Element type = ir::integerOf(bits, sign);
      for (int shifts = 0; shifts < bits * bits; ++shifts) {
        const int left = shifts / bits;
        const int right = shifts % bits;
        const auto gives = [&](Term input, Term output) {
          const int64_t moved = ir::wrap(static_cast<int64_t>(input.value() << left), type) >> right;
          return (static_cast<uint64_t>(moved) & kept) == output.value();
        };
        if (!std::ranges::equal(inputs, wanted, gives)) continue;
        Chain& chain = chains.emplace_back();
        for (const auto& [name, count] : {std::pair{"pto.vshls", left}, {"pto.vshrs", right}}) {
          if (count != 0)
            chain.push_back(
                {{name, {}, {type, ScalarOperand{Element::I16, {}, count}}, type}, {std::nullopt}});
        }
        chain.push_back({{"pto.vand", {}, {type, type}, type}, {std::nullopt, static_cast<int64_t>(kept)}});
      }
    }
    return chains;
  }

  std::optional<Chain> shorter(const Chain& chain, int bits) {
    if (chain.size() < 2 || std::ranges::none_of(chain, converts)) return std::nullopt;
    Table samples;
    for (uint64_t i = 0; i < kLanes; ++i) samples.push_back(term::constant(bits, mix(i, 1) >> 32));
    const Table wanted = run(chain, samples);
    if (wanted.empty()) return std::nullopt;

    std::vector<Chain> candidates;
    if (wanted == samples) candidates.emplace_back();
    const std::vector<Link> links = conversionsFor(chain);
    const auto takes = [](const Link& link, int width) {
      return ir::bits(std::get<Element>(link.operation.operands.front())) == width;
    };
    for (const Link& first : links) {
      if (!takes(first, bits)) continue;
      const Table between = run({first}, samples);
      if (between == wanted) candidates.push_back({first});
      for (const Link& second : links) {
        if (chain.size() > 2 && !between.empty() && takes(second, between.front().width()) &&
            ir::bits(second.operation.result) == wanted.front().width() && run({second}, between) == wanted)
          candidates.push_back({first, second});
      }
    }
    std::ranges::move(bitFieldsFor(samples, wanted), std::back_inserter(candidates));
    std::erase_if(candidates, [&](const Chain& each) { return each.size() >= chain.size(); });
    if (candidates.empty()) return std::nullopt;

    // Sixteen bits have too many values to run more than one candidate on.
    Table all;
    for (uint64_t value = 0; value < uint64_t{1} << bits; ++value) all.push_back(term::constant(bits, value));
    const Chain& best = *std::ranges::min_element(candidates, {}, &Chain::size);
    return run(best, all) == run(chain, all) ? std::optional(best) : std::nullopt;
  }

  int add(Vector vector) {
    made_.vectors.push_back(std::move(vector));
    return static_cast<int>(made_.vectors.size()) - 1;
  }

  int append(const Chain& chain, int last) {
    const int lanes = made_.vectors[last].lanes;
    for (const Link& link : chain) {
      Compute compute{link.operation};
      for (const std::optional<int64_t>& constant : link.constants)
        compute.operands.push_back(constant ? add({made_.vectors[last].bits, lanes, Splat{*constant}})
                                            : last);
      last = add({ir::bits(link.operation.result), lanes, std::move(compute)});
    }
    return last;
  }

  std::optional<int> collapsed(int position) {
    const auto& [source, phases] = derivations_[position];
    std::vector<Chain> chains;
    for (const Chain& chain : phases) {
      std::optional<Chain> found = shorter(chain, tile_.vectors[source].bits);
      if (!found) return std::nullopt;
      chains.push_back(std::move(*found));
    }
    changed_ = true;
    std::vector<int> ends;
    for (const Chain& chain : chains) ends.push_back(append(chain, copy(source)));
    if (ends.size() == 1) return ends.front();
    const Vector& old = tile_.vectors[position];
    Merge merged;
    for (int lane = 0; lane < old.lanes; ++lane) merged.sources.push_back(ends[lane % 2]);
    return add({old.bits, old.lanes, std::move(merged)});
  }

  int copy(int position) {
    if (const auto known = copies_.find(position); known != copies_.end()) return known->second;
    if (const std::optional<int> shortened = collapsed(position)) return copies_[position] = *shortened;
    Vector vector = tile_.vectors[position];
    auto* compute = std::get_if<Compute>(&vector.source);
    auto* merged = std::get_if<Merge>(&vector.source);
    if (compute != nullptr || merged != nullptr) {
      for (int& operand : compute != nullptr ? compute->operands : merged->sources) operand = copy(operand);
    }
    return copies_[position] = add(std::move(vector));
  }

  const Analysis& analysis_;
  const Tile& tile_;
  std::vector<Derivation> derivations_;
  term::Pool pool_{term::Pool::Mode::Prove};
  Tile made_;
  std::map<int, int> copies_;
  bool changed_ = false;
};

}  // namespace

std::optional<Tile> collapseChains(const Analysis& analysis, const Tile& tile) {
  return Collapser(analysis, tile).collapse();
}

}  // namespace lanesmith::lift
