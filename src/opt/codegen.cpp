#include "opt/codegen.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "analysis/index_code.h"
#include "ir/scopes.h"

namespace lanesmith::opt {
namespace {

using ir::Type;

/// A count or a pointer that an instruction takes, and gives back for the next one.
struct PostUpdate {
  size_t operand;
  Index before;
  Index after;
};

std::optional<PostUpdate> postUpdateOf(const Statement& statement) {
  if (statement.is(OpClass::TailMask))
    return PostUpdate{0, statement.index(0),
                      statement.index(0) - analysis::lanesOfMask(statement.info->form.results[0])};
  if (!statement.is(OpClass::Stream) || statement.results.empty() ||
      !isPointer(statement.info->form.results.back()))
    return std::nullopt;
  Index after = statement.address() + statement.info->advance;
  for (size_t i = 0; i < statement.operands.size(); ++i) {
    if (statement.info->advanceScales[i] != 0)
      after = after + statement.index(i) * statement.info->advanceScales[i];
  }
  return PostUpdate{static_cast<size_t>(statement.info->pointerOperand), statement.address(), after};
}

class Generator {
 public:
  Generator(ir::Builder& preamble, ir::Element word)
      : function_(preamble.function()), code_(preamble, word) {}

  void append(const Block& block, ir::Builder& builder, bool isOutermost) {
    if (isOutermost) code_.enter(builder);
    for (const Statement& statement : block) {
      if (statement.source != nullptr) builder.locate(statement.source->location);
      statement.isLoop() ? loop(statement, builder) : instruction(statement, builder);
    }
  }

 private:
  /// What post-updates have given and nothing has taken yet.
  using Running = std::map<Index, ValueId>;

  [[nodiscard]] ValueId valueOf(ValueId value) const {
    const auto found = values_.find(value);
    return found == values_.end() ? value : found->second;
  }

  ValueId take(const Statement& statement, const PostUpdate& update, ir::Builder& builder) {
    const Type& type = statement.info->form.operands[update.operand];
    if (const auto held = running_.extract(update.before)) return builder.bitcast(held.mapped(), type);
    return code_.value(isPointer(type) ? update.before : maximum(update.before, 0), type);
  }

  void instruction(const Statement& statement, ir::Builder& builder) {
    const OpInfo& info = *statement.info;
    std::vector<Operand> given = statement.operands;
    if (info.offsetOperand >= 0 && !statement.is(OpClass::Stream)) {
      const Atom root = statement.address().root().value();
      if (const auto offset = (statement.address() - root).over(info.addressScales[info.offsetOperand])) {
        given[info.pointerOperand] = Index(root);
        given[info.offsetOperand] = *offset;
      }
    }
    const std::optional<PostUpdate> update = postUpdateOf(statement);
    Values operands;
    for (size_t i = 0; i < given.size(); ++i) {
      const Type& type = info.form.operands[i];
      const auto* index = std::get_if<Index>(&given[i]);
      if (index == nullptr) {
        operands.push_back(builder.bitcast(valueOf(statement.value(i)), type));
      } else if (update && update->operand == i) {
        operands.push_back(take(statement, *update, builder));
      } else {
        operands.push_back(type == Type::scalar(ir::Element::Index) ? code_.offset(*index)
                                                                    : code_.value(*index, type));
      }
    }
    const Values results =
        builder.op(info.form.name, std::move(operands), info.form.results, info.form.attributes);
    const bool isAsWritten = statement.source != nullptr && statement.source->name == info.form.name;
    for (size_t i = 0; i < results.size(); ++i) {
      values_[statement.results[i]] = results[i];
      if (isAsWritten && i < statement.source->results.size()) name(results[i], statement.source->results[i]);
    }
    if (update) running_[update->after] = results.back();
  }

  void name(ValueId value, ValueId like) { function_.values[value].name = function_.values[like].name; }

  /// The statements whose post-updated operand the trip before has given.
  static std::vector<const Statement*> carriedUpdates(const Statement& loop) {
    std::map<Index, const Statement*> chains;  // By where each ends.
    for (const Statement& statement : loop.body) {
      const std::optional<PostUpdate> update = postUpdateOf(statement);
      if (!update) continue;
      const auto continued = chains.extract(update->before);
      chains[update->after] = continued ? continued.mapped() : &statement;
    }
    std::vector<const Statement*> heads;
    for (const auto& [end, head] : chains) {
      if (postUpdateOf(*head)->before.with(*loop.counter, Index(*loop.counter) + 1) == end)
        heads.push_back(head);
    }
    return heads;
  }

  void loop(const Statement& loop, ir::Builder& builder) {
    Values initials;
    for (const ValueId initial : initialsOf(loop)) initials.push_back(valueOf(initial));
    const std::vector<const Statement*> heads = carriedUpdates(loop);
    for (const Statement* head : heads) {
      PostUpdate first = *postUpdateOf(*head);
      first.before = first.before.with(*loop.counter, 0);
      initials.push_back(take(*head, first, builder));
    }
    const Running outside = std::exchange(running_, {});
    const size_t slots = loop.arguments.size();
    const auto body = [&](ir::Builder& inner, ValueId counter, std::span<const ValueId> carried) {
      code_.enter(inner);
      code_.bind(*loop.counter, counter);
      if (loop.source != nullptr && ir::isFor(*loop.source))
        name(counter, ir::ForOp(*loop.source).induction());
      for (size_t i = 0; i < slots; ++i) values_[loop.arguments[i]] = carried[i];
      for (size_t i = 0; i < heads.size(); ++i)
        running_[postUpdateOf(*heads[i])->before] = carried[slots + i];
      append(loop.body, inner, false);
      Values nexts;
      for (size_t i = 0; i < carried.size(); ++i) {
        const ValueId next =
            i < slots
                ? valueOf(loop.nexts[i])
                : running_.at(
                      postUpdateOf(*heads[i - slots])->before.with(*loop.counter, Index(*loop.counter) + 1));
        nexts.push_back(inner.bitcast(next, Type(function_.typeOf(carried[i]))));
      }
      code_.leave();
      return nexts;
    };
    const ValueId lower = code_.trips(0);
    const ValueId step = code_.trips(1);
    const Values results = builder.loop(lower, code_.trips(loop.trips), step, initials, body);
    running_ = outside;
    for (size_t i = 0; i < slots; ++i) values_[loop.results[i]] = results[i];
    for (size_t i = 0; i < heads.size(); ++i)
      running_[postUpdateOf(*heads[i])->before.with(*loop.counter, loop.trips)] = results[slots + i];
  }

  ir::Function& function_;
  analysis::IndexCode code_;
  std::unordered_map<ValueId, ValueId> values_;
  Running running_;
};

ir::Region* regionOf(ir::Region& region, const ir::Op* wanted) {
  for (ir::Op& op : region.ops) {
    if (&op == wanted) return &region;
    for (ir::Region& nested : op.regions) {
      if (ir::Region* found = regionOf(nested, wanted)) return found;
    }
  }
  return nullptr;
}

}  // namespace

ir::Op& replaceScopes(ir::Function& function, const ScopeGroup& group, const LoopNest& nest,
                      Scalars scalars) {
  const std::vector<ir::Op*> scopes = ir::scopesOf(function.body);
  const ir::Op* first = scopes[group.first];
  ir::Op* last = scopes[group.first + group.count - 1];
  ir::Region preamble;
  ir::Region body;
  ir::Builder before(function, preamble, first->location);
  ir::Builder inside(function, body, first->location);
  Generator(before, scalars == Scalars::Narrow ? ir::Element::I32 : ir::Element::Index)
      .append(nest.body, inside, true);
  if (scalars == Scalars::Index) {
    body.ops.insert(body.ops.begin(), std::make_move_iterator(preamble.ops.begin()),
                    std::make_move_iterator(preamble.ops.end()));
    preamble.ops.clear();
  }

  last->regions = {std::move(body)};
  last->location = first->location;
  // Its text is that of all the scopes, unless other code lies between them.
  const bool isOnePiece =
      last - first + 1 == static_cast<ptrdiff_t>(group.count) && !first->span.empty() && !last->span.empty();
  last->span = isOnePiece
                   ? ir::Span{first->span.begin, last->span.end, first->span.shared || last->span.shared}
                   : ir::Span{};
  std::vector<ir::Op>& ops = regionOf(function.body, first)->ops;
  std::vector<ir::Op> kept;
  size_t position = 0;
  for (ir::Op& op : ops) {
    if (&op >= first && &op < last && isVectorScope(op)) continue;
    if (&op == last) {
      std::ranges::move(preamble.ops, std::back_inserter(kept));
      position = kept.size();
    }
    kept.push_back(std::move(op));
  }
  ops = std::move(kept);
  return ops[position];
}

ir::Function withNarrowScalars(const isa::Isa& isa, const ir::Function& function) {
  const analysis::OpTable ops(isa, function);
  const analysis::Evolution evolution(ops, function);
  const std::vector<const ir::Op*> scopes = ir::scopesOf(function.body);
  ir::Function narrow = function;
  for (size_t i = 0; i < scopes.size(); ++i) {
    const auto raised = analysis::raise(ops, function, evolution, std::span(scopes).subspan(i, 1));
    if (const auto* nest = std::get_if<LoopNest>(&raised)) replaceScopes(narrow, {i}, *nest, Scalars::Narrow);
  }
  return narrow;
}

}  // namespace lanesmith::opt
