#include "emit/op_text.h"

#include <algorithm>
#include <optional>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "emit/attribute_text.h"
#include "ir/syntax.h"

namespace lanesmith::emit {
namespace {

using ir::Piece;
using Sizes = std::vector<int64_t>;

/// How many operands go in each slot of `form`, if the op fits it. Spare operands go to the first slots with
/// room for them.
std::optional<Sizes> fit(const SpelledOp& spelled, const ir::CustomForm& form) {
  Sizes sizes;
  if (const auto* given = std::get_if<Sizes>(spelled.op.find(ir::kSegmentSizes))) {
    sizes = *given;
  } else {
    int64_t spare = std::ssize(spelled.operands);
    for (const ir::Slot& slot : form.slots) spare -= static_cast<int64_t>(slot.fewest);
    for (const ir::Slot& slot : form.slots) {
      const int64_t extra = std::clamp<int64_t>(spare, 0, static_cast<int64_t>(slot.most - slot.fewest));
      sizes.push_back(static_cast<int64_t>(slot.fewest) + extra);
      spare -= extra;
    }
  }
  if (sizes.size() != form.slots.size()) return std::nullopt;
  std::span<const std::string> types = spelled.operandTypes;
  for (size_t i = 0; i < sizes.size(); ++i) {
    const ir::Slot& slot = form.slots[i];
    const auto size = static_cast<size_t>(sizes[i]);
    if (size < slot.fewest || size > slot.most || size > types.size()) return std::nullopt;
    const auto differs = [&](const std::string& type) {
      return type != slot.impliedType && type != slot.otherType;
    };
    if (!slot.impliedType.empty() && std::ranges::any_of(types.first(size), differs)) return std::nullopt;
    types = types.subspan(size);
  }
  return types.empty() ? std::optional(sizes) : std::nullopt;
}

/// In order of name, as MLIR prints them. Nothing if there are none.
std::string dictionary(const SpelledOp& spelled, const ir::OpSyntax& syntax,
                       const std::vector<std::string_view>& placed, std::vector<std::string> entries = {}) {
  for (const ir::Attribute& attribute : spelled.op.attributes) {
    if (attribute.name == ir::kSegmentSizes || attribute.name == kRewritten ||
        std::ranges::count(placed, attribute.name) != 0) {
      continue;
    }
    const std::string_view type =
        spelled.resultTypes.empty() ? std::string_view() : spelled.resultTypes.front();
    entries.push_back(dictionaryEntry(attribute, syntax.attribute(attribute.name), spelled.result, type));
  }
  std::erase(entries, "");
  std::ranges::sort(entries);
  return entries.empty() ? "" : fmt::format("{{{}}}", fmt::join(entries, ", "));
}

class FormWriter {
 public:
  FormWriter(const SpelledOp& spelled, const ir::OpSyntax& syntax, const ir::CustomForm& form,
             const Sizes& sizes)
      : spelled_(spelled), syntax_(syntax), form_(form) {
    size_t next = 0;
    for (const int64_t size : sizes) {
      slots_.push_back({next, next, next + static_cast<size_t>(size)});
      next = slots_.back().end;
    }
    findPlaced(form.pieces);
  }

  /// Nothing if the op lacks something that the form needs, or has results that it cannot show.
  std::optional<std::string> write() && {
    if (!sequence(form_.pieces)) return std::nullopt;
    const auto hasUnwritten = [](const Slot& slot) { return slot.nextName < slot.end; };
    if (std::ranges::any_of(slots_, hasUnwritten)) return std::nullopt;
    if (spelled_.resultTypes.size() > std::max(nextResult_, syntax_.impliedResults.size()))
      return std::nullopt;
    return std::move(text_);
  }

 private:
  struct Slot {
    size_t nextName;
    size_t nextType;
    size_t end;
  };

  void findPlaced(const std::vector<Piece>& pieces) {
    for (const Piece& piece : pieces) {
      if (piece.kind == Piece::Kind::Attribute || piece.kind == Piece::Kind::MixedList)
        placed_.push_back(piece.text);
      findPlaced(piece.pieces);
    }
  }

  /// Whether the op has anything for `group` to show. Its first variable piece decides.
  [[nodiscard]] bool wanted(const Piece& group) const {
    const Piece& anchor = *std::ranges::find_if(
        group.pieces, [](const Piece& piece) { return piece.kind != Piece::Kind::Literal; });
    if (anchor.kind == Piece::Kind::Attribute) return spelled_.op.find(anchor.text) != nullptr;
    if (anchor.kind == Piece::Kind::ResultType) {
      // A truth value is written with no type.
      return nextResult_ < spelled_.resultTypes.size() && spelled_.resultTypes != syntax_.impliedResults;
    }
    const Slot& slot = slots_[anchor.slot];
    return (anchor.kind == Piece::Kind::Operand ? slot.nextName : slot.nextType) < slot.end;
  }

  bool sequence(const std::vector<Piece>& pieces) {
    for (const Piece& piece : pieces) {
      if (piece.kind == Piece::Kind::Group) {
        for (bool again = true; again && wanted(piece); again = piece.repeated) {
          if (!sequence(piece.pieces)) return false;
        }
        continue;
      }
      const std::vector<std::string> items = itemsOf(piece);
      if (items.empty()) return false;
      if (!items.front().empty())
        text_ += fmt::format("{}{}", piece.spaced ? " " : "", fmt::join(items, ", "));
    }
    return true;
  }

  std::vector<std::string> itemsOf(const Piece& piece) {
    std::vector<std::string> items;
    const auto take = [&](const std::vector<std::string>& from, size_t& next, size_t end) {
      while (next < end && (items.empty() || piece.repeated)) items.push_back(from[next++]);
    };
    switch (piece.kind) {
      case Piece::Kind::Operand:
        take(spelled_.operands, slots_[piece.slot].nextName, slots_[piece.slot].end);
        break;
      case Piece::Kind::OperandType:
        if (piece.text.empty()) return allTypes();
        take(spelled_.operandTypes, slots_[piece.slot].nextType, slots_[piece.slot].end);
        break;
      case Piece::Kind::ResultType:
        take(spelled_.resultTypes, nextResult_, spelled_.resultTypes.size());
        break;
      case Piece::Kind::Attribute:
        if (const ir::AttributeValue* value = spelled_.op.find(piece.text)) {
          return {placedAttribute(*value, syntax_.attribute(piece.text), piece.style, spelled_.result)};
        }
        break;
      case Piece::Kind::MixedList: return {mixedList(piece)};
      case Piece::Kind::Dictionary: return {dictionary(spelled_, syntax_, placed_)};
      default: return {piece.text};
    }
    return items;
  }

  /// Any operand that the list needs is the op's next.
  std::string mixedList(const Piece& piece) {
    std::vector<std::string> items;
    for (const int64_t item : std::get<Sizes>(*spelled_.op.find(piece.text))) {
      items.push_back(item == ir::kDynamic ? spelled_.operands[slots_[piece.slot].nextName++]
                                           : std::to_string(item));
    }
    return fmt::format("[{}]", fmt::join(items, ", "));
  }

  std::vector<std::string> allTypes() {
    std::vector<std::string> types;
    for (size_t i = 0; i < slots_.size(); ++i) {
      if (form_.slots[i].untyped) continue;
      for (Slot& slot = slots_[i]; slot.nextType < slot.end;)
        types.push_back(spelled_.operandTypes[slot.nextType++]);
    }
    return types;
  }

  const SpelledOp& spelled_;
  const ir::OpSyntax& syntax_;
  const ir::CustomForm& form_;
  std::vector<Slot> slots_;
  std::vector<std::string_view> placed_;
  size_t nextResult_ = 0;
  std::string text_;
};

/// The segment sizes that the op has, or else those of the first form that it fits.
std::optional<Sizes> segmentsOf(const SpelledOp& spelled, const ir::OpSyntax& syntax) {
  if (const auto* given = std::get_if<Sizes>(spelled.op.find(ir::kSegmentSizes))) return *given;
  if (syntax.segments == ir::OpSyntax::Segments::None) return std::nullopt;
  for (const ir::CustomForm& form : syntax.forms) {
    if (std::optional<Sizes> sizes = fit(spelled, form)) return sizes;
  }
  return std::nullopt;
}

std::string genericText(const SpelledOp& spelled, const ir::OpSyntax& syntax) {
  std::vector<std::string> segments;
  if (const std::optional<Sizes> sizes = segmentsOf(spelled, syntax)) {
    segments.push_back(dictionaryEntry({std::string(ir::kSegmentSizes), *sizes}, {.type = "i32"}, {}, {}));
  }
  // Written as attributes, which MLIR reads whether or not the op keeps them as properties.
  const std::string attributes = dictionary(spelled, syntax, {}, std::move(segments));
  return fmt::format("\"{}\"({}){}{}{}", spelled.op.name, fmt::join(spelled.operands, ", "),
                     attributes.empty() ? "" : " ", attributes, signatureText(spelled));
}

}  // namespace

std::string opText(const SpelledOp& spelled, Form form) {
  const ir::OpSyntax* syntax = ir::syntaxOf(spelled.op.name);
  if (syntax == nullptr)
    throw Error(spelled.op.location, fmt::format("{} has no form in MLIR text", spelled.op.name));
  if (form == Form::Generic) return genericText(spelled, *syntax);
  for (const ir::CustomForm& custom : syntax->forms) {
    const std::optional<Sizes> sizes = fit(spelled, custom);
    if (!sizes) continue;
    if (const auto text = FormWriter(spelled, *syntax, custom, *sizes).write()) {
      return (spelled.op.name == "func.return" ? "return" : spelled.op.name) + *text;
    }
  }
  return genericText(spelled, *syntax);
}

std::string signatureText(const SpelledOp& spelled) {
  const std::string results = fmt::format("{}", fmt::join(spelled.resultTypes, ", "));
  return fmt::format(" : ({}) -> {}", fmt::join(spelled.operandTypes, ", "),
                     spelled.resultTypes.size() == 1 ? results : "(" + results + ")");
}

}  // namespace lanesmith::emit
