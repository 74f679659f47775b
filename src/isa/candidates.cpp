// Lists the forms of an op by trying each value in each place of its spec.
#include <algorithm>
#include <array>
#include <utility>

#include "ir/syntax.h"
#include "isa/clauses.h"
#include "isa/match.h"
#include "isa/signature.h"

namespace lanesmith::isa {
namespace {

using TypeKind = ir::Type::Kind;

constexpr auto kSampleLengths = std::to_array<int64_t>({1, 8, 64, 128});
constexpr auto kSampleIntegers = std::to_array<int64_t>({1, 8});
constexpr auto kGranularities = std::to_array<int64_t>({1, 2, 4});

template <typename Values>
std::vector<Item> itemsOf(const Values& values) {
  std::vector<Item> items;
  items.reserve(values.size());
  for (const auto value : values) items.push_back({value});
  return items;
}

/// The strings that the heads of the forms in `block` compare `name` with.
void collectStrings(const Block& block, Name name, std::vector<Item>& into) {
  for (const Block& form : block.forms) {
    collectStrings(form, name, into);
    if (form.clauses.empty() || !form.clauses[0].head || form.clauses[0].names != std::vector{name}) continue;
    for (const std::string_view text : stringsOf(*form.clauses[0].value)) {
      if (const Item item{std::string(text)}; !contains(into, item)) into.push_back(item);
    }
  }
}

class Lister final : public ClauseWalk {
 public:
  Lister(const Library& library, const OpSpec& spec, std::string_view name,
         std::span<const ir::Element> elements)
      : ClauseWalk(library, spec, name, ir::Language::Pto),
        elements_(itemsOf(elements)),
        form_{std::string(name)} {
    for (const Parameter& parameter : spec.operands) parameters_.push_back(&parameter);
    for (const Parameter& parameter : spec.results) parameters_.push_back(&parameter);
  }

  std::vector<Form> run() && {
    chooseTypeParameters(0);
    return std::move(forms_);
  }

 private:
  /// Calls `next` with `argument` set to each of `values` in turn, or once if it is no new parameter.
  template <typename Next>
  void vary(const std::optional<Expression>& argument, const std::vector<Item>& values, const Next& next) {
    const auto name = library().parameterOf(argument);
    if (!name || evaluator().find(*name) != nullptr) return next();
    const size_t outer = evaluator().locals().size();
    for (const Item& value : values) {
      evaluator().declare(*name, value);
      next();
      evaluator().forget(outer);
    }
  }

  void chooseTypeParameters(size_t index) {
    if (index == parameters_.size()) return static_cast<void>(walk());
    const Parameter& parameter = *parameters_[index];
    if (parameter.kind == TypeKind::Mask) return chooseTypeParameters(index + 1);
    vary(parameter.lanes, itemsOf(kSampleLengths),
         [&] { vary(parameter.element, elements_, [&] { chooseTypeParameters(index + 1); }); });
  }

  std::vector<Item> attributeValues(const Clause& clause, const std::vector<Item>* allowed) override {
    std::vector<Item> values;
    if (allowed != nullptr)
      values = allowed->empty() ? std::vector<Item>(1) : *allowed;
    else if (clause.sort == Clause::Sort::Integer)
      values = itemsOf(kSampleIntegers);
    else if (clause.sort == Clause::Sort::Text)
      collectStrings(*path().back(), clause.names[0], values);
    if (!clause.fallback) return values;
    if (const Item fallback = evaluator().known(*clause.fallback); !contains(values, fallback))
      values.push_back(fallback);
    return values;
  }

  bool finish() override {
    form_.attributes.clear();
    for (const Name name : attributes()) {
      const Item& value = evaluator().find(name)->item;
      const std::string key(library().spelling(name));
      if (value.is<int64_t>()) form_.attributes.push_back({key, value.integer()});
      if (value.is<std::string>()) form_.attributes.push_back({key, value.text()});
    }
    chooseTypes(0);
    return false;
  }

  /// The types that `parameter` can have, now that its arguments have values.
  std::vector<ir::Type> typesOf(const Parameter& parameter) {
    const auto natural = [&](const Expression& argument) {
      const std::vector<Item> allowed = allowedBy(argument);
      return allowed.empty() ? Item{} : allowed[0];
    };
    if (parameter.kind == TypeKind::Mask) {
      if (!parameter.element) return {ir::Type::mask(1), ir::Type::mask(2), ir::Type::mask(4)};
      return {ir::Type::mask(static_cast<int>(natural(*parameter.element).integer()))};
    }
    ir::Type type{parameter.kind};
    if (parameter.kind == TypeKind::LogicalMask) type.element = ir::Element::I1;
    if (parameter.element) type.element = natural(*parameter.element).element();
    if (parameter.lanes) type.lanes = static_cast<int>(natural(*parameter.lanes).integer());
    if (isVector(type) && (type.element == ir::Element::I1 || type.element == ir::Element::Index)) return {};
    if (type.is(TypeKind::Register)) return {ir::Type::vreg(type.element)};
    if (!type.is(TypeKind::Pointer)) return {type};
    if (parameter.space) return {ir::Type::pointer(type.element, *parameter.space)};
    return {ir::Type::pointer(type.element), ir::Type::pointer(type.element, ir::Space::Global)};
  }

  void chooseTypes(size_t index) {
    if (index == parameters_.size()) return record();
    const Parameter& parameter = *parameters_[index];
    std::vector<ir::Type>& types = index < spec().operands.size() ? form_.operands : form_.results;
    const auto take = [&](int64_t count, const ir::Type& type) {
      types.insert(types.end(), count, type);
      counts_.push_back(count);
      chooseTypes(index + 1);
      counts_.pop_back();
      types.resize(types.size() - count);
    };
    for (const int64_t count : countsOf(index)) {
      if (count == 0) {
        take(0, {});
        continue;
      }
      vary(parameter.element, itemsOf(kGranularities), [&] {
        for (const ir::Type& type : locating(spec().body.position, [&] { return typesOf(parameter); }))
          take(count, type);
      });
    }
  }

  /// Neighbouring lists, such as a DMA's counts and strides, are tried at one length. A first operand is
  /// never left out.
  [[nodiscard]] std::vector<int64_t> countsOf(size_t index) const {
    using Count = Parameter::Count;
    if (parameters_[index]->count == Count::One) return {1};
    if (parameters_[index]->count == Count::Optional) return {0, 1};
    if (index > 0 && parameters_[index - 1]->count == Count::Any) return {counts_.back()};
    return index == 0 ? std::vector<int64_t>{1, 2} : std::vector<int64_t>{0, 1, 2};
  }

  void record() {
    Form& form = forms_.emplace_back(form_);
    const std::vector<int64_t> sizes(counts_.begin(), counts_.begin() + std::ssize(spec().operands));
    const auto implied = distribute(spec().operands, form.operands);
    if (implied &&
        !std::ranges::equal(*implied, sizes, [](size_t a, int64_t b) { return std::cmp_equal(a, b); })) {
      form.attributes.push_back({std::string(ir::kSegmentSizes), sizes});
    }
  }

  std::vector<Item> elements_;
  std::vector<const Parameter*> parameters_;
  std::vector<int64_t> counts_;
  Form form_;
  std::vector<Form> forms_;
};

}  // namespace

std::vector<Form> candidateForms(const Library& library, const OpSpec& spec, std::string_view name,
                                 std::span<const ir::Element> elements) {
  return Lister(library, spec, name, elements).run();
}

}  // namespace lanesmith::isa
