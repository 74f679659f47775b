#include "search/moves/library.h"

#include <algorithm>

#include <fmt/format.h>

#include "ir/op_kind.h"
#include "search/moves/derive.h"

namespace lanesmith::search {
namespace {

using ir::Element;
using ir::Type;
using isa::Form;

constexpr std::array kUnsigned = {Element::U8, Element::U16, Element::U32};
constexpr int kWidestMask = 4;

/// One letter for each type: register, mask, pointer, offset, 16-bit stride, or anything else.
std::string lettersOf(const std::vector<Type>& types) {
  std::string letters;
  for (const Type& type : types) {
    letters += type.is(Type::Kind::Register)                                     ? 'r'
               : type.is(Type::Kind::Mask)                                       ? 'm'
               : type.is(Type::Kind::Pointer) && type.space != ir::Space::Global ? 'p'
               : type == Type::scalar(Element::Index)                            ? 'o'
               : type == Type::scalar(Element::I16)                              ? 's'
                                                                                 : '?';
  }
  return letters;
}

bool hasShape(const Form& form, std::initializer_list<std::string_view> shapes) {
  return std::ranges::count(shapes, lettersOf(form.operands) + ">" + lettersOf(form.results)) != 0;
}

bool isLoad(const Form& form) { return hasShape(form, {"po>r", "po>rr", "pssm>r"}); }
bool isStore(const Form& form) { return hasShape(form, {"rpom>", "rrpom>", "rpssm>"}); }
bool isBlockStrided(const Form& form) { return hasShape(form, {"pssm>r", "rpssm>"}); }

/// Of the masked ops, only a widening can be a pure move that does not depend on CTRL.
bool isShuffle(const Form& form) {
  return hasShape(form, {"r>r", "ro>r", "rr>r", "rr>rr"}) ||
         (hasShape(form, {"rm>r"}) && form.results[0].lanes < form.operands[0].lanes);
}

bool hasOnly(const Form& form, Element element) {
  const auto fits = [&](const Type& type) {
    return type.element == element || type.is(Type::Kind::Scalar) || type.is(Type::Kind::Mask);
  };
  return std::ranges::all_of(form.operands, fits) && std::ranges::all_of(form.results, fits);
}

Type maskFor(const Type& type) { return Type::mask(std::min(ir::bytes(type.element), kWidestMask)); }

Form withRegisters(Form form, Element from, Element to) {
  std::ranges::replace(form.operands, Type::vreg(from), Type::vreg(to));
  std::ranges::replace(form.results, Type::vreg(from), Type::vreg(to));
  return form;
}

}  // namespace

Form fullMaskForm(const Type& mask) {
  return {fmt::format("pto.pset_b{}", ir::bits(mask.element)), {}, {mask}, {{"pattern", "PAT_ALL"}}};
}

Form prefixMaskForm(const Type& mask) {
  const Type count = Type::scalar(Element::I32);
  return {fmt::format("pto.plt_b{}", ir::bits(mask.element)), {count}, {mask, count}};
}

bool Library::isUsable(const isa::LegalForm& legal) const {
  return legal.listed && legal.evidence != isa::Evidence::Open && passesFilter(legal.form);
}

bool Library::canSynthesize(const Form& form) const {
  const std::optional<isa::LegalForm> legal = isa_.find(form);
  return legal && isUsable(*legal);
}

std::vector<Form> Library::formsOf(const std::string& op, std::span<const Element> elements) const {
  std::vector<Form> forms;
  for (isa::LegalForm& legal : isa_.forms(op, elements))
    if (isUsable(legal)) forms.push_back(std::move(legal.form));
  return forms;
}

Move Library::priced(Move move) const {
  ir::Function function;
  ir::Op op{.name = move.form.name, .attributes = move.form.attributes};
  for (const Type& type : move.form.operands) op.operands.push_back(function.addValue(type));
  for (const Type& type : move.form.results) op.results.push_back(function.addValue(type));
  move.usage = {{1}};
  for (const cost::Scenario& scenario : timing_.scenarios()) {
    const cost::Use use = cost::useOf(scenario, function, op);
    for (size_t unit = 0; unit < cost::kUnitCount; ++unit) {
      const auto ticks = static_cast<int32_t>(use[unit]);
      if (&scenario == &timing_.scenarios().front()) move.usage.counts[Usage::kUsual + unit] = ticks;
      int32_t& worst = move.usage.counts[Usage::kWorst + unit];
      worst = std::max(worst, ticks);
    }
  }
  return move;
}

const Usage& Library::tailMaskUsage() const {
  const std::lock_guard lock(mutex_);
  if (!tailMaskUsage_) tailMaskUsage_ = priced({prefixMaskForm(Type::mask(1))}).usage;
  return *tailMaskUsage_;
}

const Library::Candidates& Library::candidates() const {
  const std::lock_guard lock(mutex_);
  if (candidates_) return *candidates_;
  Candidates found;
  for (const std::string& op : isa_.opNames()) {
    if (!ir::isA(op, ir::Dialect::Vpto) || ir::isA(op, ir::OpKind::Macro)) continue;
    const std::vector<Form> forms = formsOf(op, kUnsigned);
    if (std::ranges::any_of(forms, isLoad)) found.loads.push_back(op);
    if (std::ranges::any_of(forms, isStore)) found.stores.push_back(op);
    if (std::ranges::any_of(forms, isShuffle)) found.shuffles.push_back(op);
  }
  return candidates_.emplace(std::move(found));
}

/// A store's speed can depend on its mask's granularity, and PTOAS leaves that free only for some types.
Move Library::cheapestMasking(Move store) const {
  const Element element = store.form.operands.front().element;
  Move best = priced(std::move(store));
  const Form original = best.form;
  for (const Element type : {element, Element::E4M3}) {
    if (ir::bytes(type) != ir::bytes(element)) continue;
    for (const int laneBytes : {4, 2, 1}) {
      Form form = withRegisters(original, element, type);
      form.operands.back() = Type::mask(laneBytes);
      const Usage usage = priced({form}).usage;
      if (usage == best.usage || !usage.covers(best.usage) || !canSynthesize(form)) continue;
      const std::optional<Move> other = derive::withMask(isa_, best, form);
      if (other && other->prefixStep == best.prefixStep) best = priced(*other);
    }
  }
  return best;
}

const MoveSet& Library::loads(Element element, const std::vector<int>& blockStrides) const {
  return accesses({false, element, blockStrides});
}

const MoveSet& Library::stores(Element element, const std::vector<int>& blockStrides) const {
  return accesses({true, element, blockStrides});
}

const MoveSet& Library::accesses(const AccessKey& key) const {
  const std::lock_guard lock(mutex_);
  if (const auto known = accesses_.find(key); known != accesses_.end()) return known->second;
  const auto& [stores, element, blockStrides] = key;
  std::vector<Move> moves;
  const auto add = [&](const Form& form, std::optional<int> stride) {
    if (std::optional<Move> move = derive::access(isa_, form, ir::bytes(element), stride))
      moves.push_back(stores ? cheapestMasking(std::move(*move)) : priced(std::move(*move)));
  };
  for (const std::string& op : stores ? candidates().stores : candidates().loads) {
    for (const Form& form : formsOf(op, {&element, 1})) {
      if (!(stores ? isStore(form) : isLoad(form)) || !hasOnly(form, element)) continue;
      if (!isBlockStrided(form))
        add(form, std::nullopt);
      else
        for (const int stride : blockStrides) add(form, stride);
    }
  }
  return accesses_.try_emplace(key, std::move(moves)).first->second;
}

const std::vector<Move>& Library::byteShuffles() const {
  if (byteShuffles_) return *byteShuffles_;
  std::vector<Move> moves;
  for (const std::string& op : candidates().shuffles) {
    for (const Form& form : formsOf(op, kUnsigned)) {
      // With symbolic indices a gather is no fixed map, and it is slow to evaluate.
      if (!isShuffle(form) || (hasShape(form, {"rr>r"}) && derive::gathers(isa_, form))) continue;
      using Immediates = std::vector<std::optional<int>>;
      for (const std::optional<int> immediate : hasShape(form, {"ro>r"}) ? Immediates{0, 1} : Immediates(1))
        if (std::optional<Move> move = derive::shuffle(isa_, form, immediate))
          moves.push_back(priced(std::move(*move)));
    }
  }
  return byteShuffles_.emplace(std::move(moves));
}

/// Spares the reader two bitcasts, where the op takes `element` as it takes the unsigned type of that width.
Form Library::retyped(const Form& form, Element element) const {
  const Element plain = unsignedOf(ir::bytes(element));
  const Form own = withRegisters(form, plain, element);
  return hasOnly(form, plain) && canSynthesize(own) ? own : form;
}

const MoveSet& Library::shuffles(Element element) const {
  const std::lock_guard lock(mutex_);
  if (const auto known = shuffles_.find(element); known != shuffles_.end()) return known->second;
  std::vector<Move> moves;
  for (const Move& bytes : byteShuffles()) {
    std::optional<Move> move = derive::coarsen(bytes, ir::bytes(element));
    if (!move) continue;
    move->form = retyped(move->form, element);
    moves.push_back(std::move(*move));
  }
  return shuffles_.try_emplace(element, std::move(moves)).first->second;
}

const Combiners& Library::combiners(Element element) const {
  const std::lock_guard lock(mutex_);
  if (const auto known = combiners_.find(element); known != combiners_.end()) return known->second;
  const Type data = Type::vreg(unsignedOf(std::min(ir::bytes(element), kWidestMask)));
  const auto firstThat = [&](const auto& behaves, std::initializer_list<Form> forms) -> std::optional<Move> {
    for (const Form& form : forms)
      if (canSynthesize(form) && behaves(isa_, form)) return priced({form});
    return std::nullopt;
  };
  const auto masked = [&](const char* op) {
    return retyped({op, {data, data, maskFor(data)}, {data}}, element);
  };
  Combiners found{.merge = firstThat(derive::merges, {masked("pto.vor"), masked("pto.vxor")})};
  if (ir::bytes(element) <= kWidestMask) {
    const Type own = Type::vreg(element);
    found.blend = firstThat(derive::blends, {masked("pto.vsel")});
    found.gather =
        firstThat(derive::gathers, {{"pto.vselr", {own, data}, {own}}, {"pto.vselr", {data, data}, {data}}});
  }
  return combiners_.try_emplace(element, std::move(found)).first->second;
}

/// `form` as it is or with a governing mask, and in each part that the op has for its types.
std::vector<Form> Library::completions(const Form& form) const {
  const auto vector =
      std::ranges::find_if(form.operands, [](const Type& t) { return !t.is(Type::Kind::Scalar); });
  const Type& source = vector == form.operands.end() ? form.results.front() : *vector;
  Form governed = form;
  governed.operands.push_back(maskFor(source));
  for (const Form& whole : {form, governed})
    if (isa_.find(whole)) return {whole};

  std::vector<Form> parts;
  const std::array elements = {source.element, form.results.front().element};
  for (const isa::LegalForm& legal : isa_.forms(form.name, elements)) {
    const auto part = std::ranges::find(legal.form.attributes, "part", &ir::Attribute::name);
    if (part == legal.form.attributes.end() || legal.form.results != form.results) continue;
    Form whole = legal.form.operands.size() == form.operands.size() ? form : governed;
    whole.attributes.push_back(*part);
    std::ranges::sort(whole.attributes, {}, &ir::Attribute::name);
    if (std::ranges::count(parts, whole) == 0 && isa_.find(whole) && passesFilter(whole))
      parts.push_back(std::move(whole));
  }
  // Binding a form that is not legal says why.
  return parts.empty() ? std::vector{governed} : parts;
}

const MoveSet& Library::lanewise(const Form& form) const {
  const std::lock_guard lock(mutex_);
  const std::string key = isa::spelling(form);
  if (const auto known = lanewise_.find(key); known != lanewise_.end()) return known->second;
  std::vector<Move> moves;
  // A pair of bf16 is the lane that matches one byte of fp4, but instructions are typed by the single
  // element.
  for (const Form& whole : completions(withRegisters(form, Element::BF16x2, Element::BF16))) {
    std::optional<Move> move = derive::lanewise(isa_, whole, form);
    if (!move) throw Error(fmt::format("'{}' does not work lane by lane", form.name));
    if (form.operands.size() == 1)
      if (std::optional<Move> free = derive::retyping(isa_, *move)) moves.push_back(std::move(*free));
    moves.push_back(priced(std::move(*move)));
  }
  return lanewise_.try_emplace(key, std::move(moves)).first->second;
}

}  // namespace lanesmith::search
