#include <algorithm>
#include <optional>

#include "emit/mlir.h"
#include "emit/splicer.h"

namespace lanesmith::emit {
namespace {

bool hasOwnText(const ir::Op& op) { return !op.span.empty() && !op.span.shared; }

/// The ops of `region` to print afresh, in order. Nothing if a change has no text of its own to replace.
std::optional<std::vector<const ir::Op*>> stale(const ir::Region& region) {
  std::vector<const ir::Op*> found;
  for (const ir::Op& op : region.ops) {
    bool whole = op.find(kRewritten) != nullptr || op.span.empty();
    const size_t before = found.size();
    for (const ir::Region& nested : op.regions) {
      if (whole) break;
      const auto inner = stale(nested);
      if (inner) found.insert(found.end(), inner->begin(), inner->end());
      whole = !inner;
    }
    if (!whole) continue;
    if (!hasOwnText(op)) return std::nullopt;
    found.resize(before);
    found.push_back(&op);
  }
  return found;
}

/// Keeps the names of all values but those defined inside the `replaced` ops.
void keepNames(const ir::Region& region, const std::vector<const ir::Op*>& replaced, ValueNames& names) {
  for (const ir::ValueId argument : region.arguments) names.keep(argument);
  for (const ir::Op& op : region.ops) {
    for (const ir::ValueId result : op.results) names.keep(result);
    if (std::ranges::count(replaced, &op) != 0) continue;
    for (const ir::Region& nested : op.regions) keepNames(nested, replaced, names);
  }
}

/// Whether an op that is printed afresh uses a value that the remaining text cannot name: one that its op
/// leaves unnamed, or one from inside an inlined call.
bool usesHiddenValue(const ir::Function& function, const std::vector<const ir::Op*>& replaced,
                     std::string_view text) {
  std::vector<bool> hidden(function.values.size());
  bool uses = false;
  const auto check = [&](const ir::Op& op) {
    uses = uses || std::ranges::any_of(op.operands, [&](ir::ValueId operand) { return hidden[operand]; });
  };
  size_t replacedUntil = 0;
  ir::walk(function.body, [&](const ir::Op& op) {
    const bool isReplaced = std::ranges::count(replaced, &op) != 0;
    if (isReplaced) {
      replacedUntil = op.span.end;
      check(op);
      for (const ir::Region& nested : op.regions) ir::walk(nested, check);
    }
    if (op.span.empty() || op.span.begin < replacedUntil) return;
    const std::string_view own = text.substr(op.span.begin, op.span.end - op.span.begin);
    const std::string_view defined = own.starts_with('%') ? own.substr(0, own.find('=')) : std::string_view();
    for (const ir::ValueId result : op.results) {
      const std::string& name = function.values[result].name;
      hidden[result] = name.empty() || (op.span.shared && defined != "%" + name + " ");
    }
  });
  return uses;
}

}  // namespace

std::string spliceMlir(std::string_view text, const ir::Function& function, Form form) {
  if (function.bodySpan.empty() || function.language != ir::Language::Pto) return printMlir(function, form);
  ValueNames names(function);
  Printer printer(function, names, form);
  const auto replaced = stale(function.body);
  if (!replaced || usesHiddenValue(function, *replaced, text)) {
    for (const ir::ValueId argument : function.body.arguments) names.keep(argument);
    return withNewBody(text, function, printer);
  }
  keepNames(function.body, *replaced, names);
  size_t kept = function.span.begin;
  for (const ir::Op* op : *replaced) {
    names.avoid(text.substr(kept, op->span.begin - kept));
    kept = op->span.end;
  }
  names.avoid(text.substr(kept, function.span.end - kept));
  Splicer splicer(text);
  for (const ir::Op* op : *replaced)
    splicer.replace(op->span, printer.op(*op, splicer.indentAt(op->span.begin)));
  return std::move(splicer).finish();
}

}  // namespace lanesmith::emit
