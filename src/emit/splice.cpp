#include <algorithm>
#include <map>
#include <optional>

#include "emit/mlir.h"
#include "emit/splicer.h"
#include "ir/builder.h"
#include "ir/scopes.h"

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

/// New ops take pointers, so `region` starts by making one of each memref that it uses.
void castMemrefs(ir::Function& function, ir::Region& region) {
  ir::Region casts;
  std::map<ir::ValueId, ir::ValueId> pointers;
  ir::walk(region, [&](ir::Op& op) {
    for (ir::ValueId& operand : op.operands) {
      if (function.values[operand].memref.empty()) continue;
      if (!pointers.contains(operand))
        pointers[operand] = ir::Builder(function, casts, op.location)
                                .value("pto.castptr", {operand}, ir::Type(function.typeOf(operand)));
      operand = pointers[operand];
    }
  });
  region.ops.insert(region.ops.begin(), casts.ops.begin(), casts.ops.end());
}

}  // namespace

std::string spliceMlir(std::string_view text, ir::Function function, Form form) {
  if (function.bodySpan.empty() || function.language != ir::Language::Pto) return printMlir(function, form);
  const auto replaced = stale(function.body);
  const bool isWhole = !replaced || usesHiddenValue(function, *replaced, text);
  if (isWhole) castMemrefs(function, function.body);
  for (ir::Op* scope : ir::scopesOf(function.body)) {
    if (!isWhole && std::ranges::count(*replaced, scope) > 0) castMemrefs(function, scope->regions.front());
  }
  ValueNames names(function);
  Printer printer(function, names, form, [&](ir::ValueId value) {
    const std::string& memref = function.values[value].memref;
    return memref.empty() ? ir::spelling(function.typeOf(value)) : memref;
  });
  if (isWhole) {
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
