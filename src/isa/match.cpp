#include "isa/match.h"

#include <algorithm>

#include <fmt/format.h>

#include "ir/syntax.h"
#include "isa/clauses.h"
#include "isa/complaint.h"
#include "isa/signature.h"
#include "support/limits.h"

namespace lanesmith::isa {
namespace {

using TypeKind = ir::Type::Kind;

/// The depths of the complaints that are not about a clause.
constexpr int kBeforeClauses = -1;
constexpr int kAfterClauses = limits::kNesting + 1;

Item itemOf(const ir::AttributeValue& value) {
  if (const auto* integer = std::get_if<int64_t>(&value)) return {*integer};
  if (const auto* text = std::get_if<std::string>(&value)) return {*text};
  std::vector<Item> items;
  for (const int64_t integer : std::get<std::vector<int64_t>>(value)) items.push_back({integer});
  return listOf(std::move(items));
}

/// One argument in the `<>` of a parameter, beside the value that the form has there.
struct TypeArgument {
  const Parameter* parameter = nullptr;
  const std::optional<Expression>* written = nullptr;
  Item actual;

  [[nodiscard]] bool isGranularity() const { return parameter->kind == TypeKind::Mask; }
};

class Matcher final : public ClauseWalk {
 public:
  /// Says why it fails to `complaint`, unless that is null.
  Matcher(const Library& library, const OpSpec& spec, const Form& form, ir::Language language,
          Complaint* complaint)
      : ClauseWalk(library, spec, form.name, language),
        form_(form),
        language_(language),
        complaint_(complaint) {}

  std::optional<Match> run() {
    const ir::AttributeValue* sizes = given(ir::kSegmentSizes);
    auto operands = distribute(spec().operands, form_.operands, std::get_if<std::vector<int64_t>>(sizes));
    auto results = distribute(spec().results, form_.results);
    if (!operands || !results) {
      if (complaint_ != nullptr) complaint_->aboutShape(library().declarations().names, spec());
      return std::nullopt;
    }
    collect(spec().operands, *operands, form_.operands);
    collect(spec().results, *results, form_.results);
    found_ = {&spec(), {}, {}, std::move(*operands), std::move(*results)};
    for (const TypeArgument& argument : arguments_) {
      const bool early = !argument.isGranularity() && library().parameterOf(*argument.written);
      if (early && !check(argument, kBeforeClauses)) return std::nullopt;
    }
    return walk() ? std::optional(std::move(found_)) : std::nullopt;
  }

 private:
  [[nodiscard]] const ir::AttributeValue* given(std::string_view attribute) const {
    const auto found = std::ranges::find(form_.attributes, attribute, &ir::Attribute::name);
    return found == form_.attributes.end() ? nullptr : &found->value;
  }

  void collect(std::span<const Parameter> parameters, std::span<const size_t> counts,
               std::span<const ir::Type> types) {
    auto type = types.begin();
    for (size_t index = 0; index < parameters.size(); ++index) {
      const Parameter& parameter = parameters[index];
      for (size_t repeat = 0; repeat < counts[index]; ++repeat, ++type) {
        if (parameter.lanes) arguments_.push_back({&parameter, &parameter.lanes, {int64_t{type->lanes}}});
        if (!parameter.element) continue;
        arguments_.push_back(
            {&parameter, &parameter.element,
             type->is(TypeKind::Mask) ? Item{int64_t{ir::bytes(type->element)}} : Item{type->element}});
      }
    }
  }

  [[nodiscard]] std::string subjectOf(const TypeArgument& argument) const {
    const std::string_view aspect = argument.isGranularity()                         ? "granularity"
                                    : argument.written == &argument.parameter->lanes ? "length"
                                    : argument.parameter->kind == TypeKind::Scalar   ? "type"
                                                                                     : "element type";
    return fmt::format("the {} of '{}'", aspect, library().spelling(argument.parameter->name));
  }

  /// Gives a new type parameter its value, or checks the argument.
  bool check(const TypeArgument& argument, int depth) {
    const auto name = library().parameterOf(*argument.written);
    if (name && evaluator().find(*name) == nullptr) {
      evaluator().declare(*name, argument.actual);
      return true;
    }
    std::vector<Item> allowed = allowedBy(**argument.written);
    const bool ofMask = argument.isGranularity();
    if (contains(allowed, argument.actual) || (ofMask && language_ != ir::Language::Pto)) return true;
    if (complaint_ == nullptr) return false;
    const auto granularity = [](const Item& bytes) { return Item{fmt::format("b{}", 8 * bytes.integer())}; };
    if (ofMask) std::ranges::transform(allowed, allowed.begin(), granularity);
    complaint_->aboutValue(depth, subjectOf(argument),
                           ofMask ? granularity(argument.actual) : argument.actual, allowed);
    return false;
  }

  std::vector<Item> attributeValues(const Clause& clause, const std::vector<Item>* allowed) override {
    const std::string_view name = library().spelling(clause.names[0]);
    const ir::AttributeValue* value = given(name);
    if (value == nullptr && clause.fallback) return {evaluator().known(*clause.fallback)};
    if (value == nullptr && allowed != nullptr && allowed->empty()) return {Item{}};
    const Item item = value != nullptr ? itemOf(*value) : Item{};
    const bool ofSort = value != nullptr && value->index() == static_cast<size_t>(clause.sort);
    if (allowed != nullptr ? contains(*allowed, item) : ofSort) return {item};
    if (complaint_ != nullptr) complaint_->aboutAttribute(progress(), name, item, clause, allowed);
    return {};
  }

  void rejected(const Clause& clause, Name name, std::span<const Item> allowed) override {
    if (complaint_ == nullptr || (name == library().opVariable() && !allowed.empty())) return;
    if (!clause.message.empty() || allowed.empty())
      return complaint_->aboutClause(progress(), library(), evaluator(), clause, allowed);
    const auto source = std::ranges::find_if(arguments_, [&](const TypeArgument& argument) {
      return library().parameterOf(*argument.written) == name;
    });
    const std::string subject =
        source != arguments_.end() ? subjectOf(*source) : fmt::format("'{}'", library().spelling(name));
    complaint_->aboutValue(progress(), subject, evaluator().find(name)->item, allowed);
  }

  [[nodiscard]] const ir::Attribute* undeclaredAttribute() {
    for (const ir::Attribute& attribute : form_.attributes) {
      const auto declares = [&](Name name) { return library().spelling(name) == attribute.name; };
      if (attribute.name != ir::kSegmentSizes && std::ranges::none_of(attributes(), declares))
        return &attribute;
    }
    return nullptr;
  }

  bool finish() override {
    const size_t outer = evaluator().locals().size();
    const ir::Attribute* extra = undeclaredAttribute();
    // A spec that has neither the attributes nor the types is hardly the one that was meant.
    const int depth = extra != nullptr ? kBeforeClauses - 1 : kAfterClauses + 1;
    const bool typesHold = std::ranges::all_of(arguments_, [&](const TypeArgument& argument) {
      return locating((*argument.written)->position, [&] { return check(argument, depth); });
    });
    if (extra != nullptr && complaint_ != nullptr)
      complaint_->aboutExtraAttribute(typesHold ? kAfterClauses : kBeforeClauses, extra->name);
    if (extra != nullptr || !typesHold) {
      evaluator().forget(outer);
      return false;
    }
    found_.path = path();
    found_.bindings = evaluator().locals();
    found_.listed = listed();
    return true;
  }

  const Form& form_;
  ir::Language language_;
  Complaint* complaint_;
  std::vector<TypeArgument> arguments_;
  Match found_;
};

}  // namespace

const Fact& Match::evidence() const {
  const auto graded = std::find_if(path.rbegin(), path.rend(),
                                   [](const Block* block) { return block->evidence.has_value(); });
  return *(*graded)->evidence;
}

std::optional<Match> match(const Library& library, std::span<const OpSpec* const> specs, const Form& form,
                           ir::Language language) {
  for (const OpSpec* spec : specs) {
    if (auto found = Matcher(library, *spec, form, language, nullptr).run()) return found;
  }
  return std::nullopt;
}

std::string explainMismatch(const Library& library, std::span<const OpSpec* const> specs, const Form& form,
                            ir::Language language) {
  Complaint complaint;
  for (const OpSpec* spec : specs) Matcher(library, *spec, form, language, &complaint).run();
  return complaint.message(form);
}

}  // namespace lanesmith::isa
