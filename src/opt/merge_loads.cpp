// A load that deinterleaves gives two registers, and the kernel may get one of them in another way as well.
#include <algorithm>
#include <map>

#include "opt/memory.h"
#include "opt/rewriter.h"
#include "term/rewrite.h"

namespace lanesmith::opt {
namespace {

/// A load, and which of its results.
using Source = std::pair<Statement, size_t>;

bool loadsPair(const Statement& statement) {
  return statement.is(OpClass::Load) && std::ranges::count_if(statement.info->form.results, ir::isVector) > 1;
}

/// Follows the bytes of memory through the statements between two barriers or loops.
class Follower {
 public:
  explicit Follower(std::map<ValueId, Source>& found) : found_(found) {}

  void visit(Rewriter& rewriter, const Statement& statement) {
    if (statement.isLoop() || statement.is(OpClass::Barrier) || rewriter.block().empty()) finish();
    if (!statement.is(OpClass::Load) && !isPure(statement)) return;
    const std::optional<std::vector<isa::Value>> operands = operandsOf(rewriter, statement);
    if (!operands) return;
    std::vector<isa::Value> results = rewriter.nest().ops->run(*statement.info, pool_, *operands).results;
    for (size_t i = 0; i < results.size(); ++i) {
      const auto isMoved = [](term::Term byte) {
        return byte.isConstant() || wholeNode(byte, term::Kind::Variable) != nullptr;
      };
      if (!isVector(statement.info->form.results[i])) continue;
      // An integer conversion may only drop bytes.
      const auto opened = [&](term::Term& byte) {
        return isMoved(byte) ||
               (ir::isInteger(statement.info->form.operands[0].element) &&
                ir::isInteger(statement.info->form.results[i].element) && isMoved(byte = expand(byte)));
      };
      if (!std::all_of(results[i].terms.begin(), results[i].terms.end(), opened)) continue;
      if (loadsPair(statement)) offered_.emplace_back(statement, i);
      bytes_[statement.results[i]] = results[i];
    }
  }

  void finish() {
    for (const auto& [value, bytes] : bytes_) {
      const auto same = std::ranges::find_if(offered_, [&](const Source& each) {
        return bytes_.at(each.first.results[each.second]).terms == bytes.terms;
      });
      if (same != offered_.end() && same->first.results[same->second] != value) found_.emplace(value, *same);
    }
    bytes_.clear();
    offered_.clear();
  }

 private:
  /// None unless each is known, and some come from memory.
  std::optional<std::vector<isa::Value>> operandsOf(Rewriter& rewriter, const Statement& statement) {
    std::vector<isa::Value> operands;
    bool isFromMemory = statement.is(OpClass::Load);
    for (const Operand& operand : statement.operands) {
      const ir::Type& type = statement.info->form.operands[operands.size()];
      if (const auto* index = std::get_if<Index>(&operand)) {
        if (!isPointer(type) && !index->isConstant()) return std::nullopt;
        operands.push_back(analysis::filled(type, index->constant()));
        if (isPointer(type))
          operands.back().buffer = buffers_.emplace(index->variablePart(), buffers_.size()).first->second;
        continue;
      }
      const auto known = bytes_.find(std::get<ValueId>(operand));
      const isa::Value* bits =
          known != bytes_.end() ? &known->second : rewriter.constantOf(std::get<ValueId>(operand));
      if (bits == nullptr) return std::nullopt;
      isFromMemory |= known != bytes_.end();
      operands.push_back(*bits);
    }
    return isFromMemory ? std::optional(operands) : std::nullopt;
  }

  std::map<ValueId, Source>& found_;
  term::Pool pool_{term::Pool::Mode::Prove};
  std::map<Index, isa::BufferId> buffers_;
  std::map<ValueId, isa::Value> bytes_;
  std::vector<Source> offered_;
};

}  // namespace

bool mergeLoads(LoopNest& nest) {
  bool hasPair = false;
  forEachStatement(nest.body, [&](const Statement& each) { hasPair |= loadsPair(each); });
  if (!hasPair) return false;
  std::map<ValueId, Source> found;
  Follower follower(found);
  Rewriter::run(nest, [&](Rewriter& rewriter, const Statement& each) {
    follower.visit(rewriter, each);
    return std::nullopt;
  });
  follower.finish();
  return Rewriter::run(nest, [&](Rewriter& rewriter, const Statement& each) -> std::optional<Values> {
    const auto source = each.results.size() == 1 ? found.find(each.results[0]) : found.end();
    if (source == found.end()) return std::nullopt;
    return Values{rewriter.add(source->second.first)[source->second.second]};
  });
}

}  // namespace lanesmith::opt
