// Which scalars shape an execution. They are kept as integer terms even where they are loaded from memory.
// A wrong answer costs precision only.
#include <algorithm>

#include "exec/block.h"
#include "ir/views.h"

namespace lanesmith::exec {
namespace {

class Slicer {
 public:
  explicit Slicer(const ir::Function& function) : function_(function), sources_(function.values.size()) {}

  void scan(const Program::Block& block) {
    for (const Step& step : block.steps) {
      for (const Program::Block& inner : step.blocks) scan(inner);
      step.instruction ? scanInstruction(step) : scanRegions(step);
    }
  }

  std::vector<bool> slice() && {
    std::vector<bool> reached(sources_.size());
    while (!roots_.empty()) {
      const ir::ValueId value = roots_.back();
      roots_.pop_back();
      if (reached[value] || !isIntegerScalar(function_.typeOf(value))) continue;
      reached[value] = true;
      roots_.insert(roots_.end(), sources_[value].begin(), sources_[value].end());
    }
    // A condition stays a bit, whatever it is made from.
    for (ir::ValueId value = 0; value < reached.size(); ++value)
      reached[value] = reached[value] && function_.typeOf(value).element != ir::Element::I1;
    return reached;
  }

 private:
  void scanInstruction(const Step& step) {
    const ir::Op& op = *step.op;
    const isa::Traits& traits = step.instruction->traits();
    const bool makesScalars = std::ranges::all_of(function_.typesOf(op.results), ir::isScalar);
    for (const ir::ValueId result : op.results) sources_[result] = op.operands;
    if (step.dataOnly || (makesScalars && !op.results.empty() && !traits.loads)) return;
    for (const ir::ValueId operand : op.operands) {
      const bool isStored = traits.stores && traits.pipe == isa::Pipe::Scalar &&
                            function_.typeOf(operand).element != ir::Element::Index;
      if (!isStored) roots_.push_back(operand);
    }
  }

  void scanRegions(const Step& step) {
    const ir::Op& op = *step.op;
    const auto flow = [&](std::span<const ir::ValueId> from, std::span<const ir::ValueId> to) {
      for (size_t i = 1; i <= std::min(from.size(), to.size()); ++i)
        sources_[to[to.size() - i]].push_back(from[from.size() - i]);
    };
    const size_t controls = step.kind == Step::Kind::For ? ir::ForOp::kControls : step.kind == Step::Kind::If;
    std::ranges::copy(std::span(op.operands).first(controls), std::back_inserter(roots_));
    if (step.kind == Step::Kind::While) roots_.push_back(step.blocks[0].yielded[0]);
    for (const Program::Block& block : step.blocks) {
      flow(block.yielded, op.results);
      for (const Program::Block& other : step.blocks) flow(block.yielded, other.region->arguments);
      flow(std::span(op.operands).subspan(controls), block.region->arguments);
    }
    flow(std::span(op.operands).subspan(controls), op.results);
  }

  const ir::Function& function_;
  std::vector<std::vector<ir::ValueId>> sources_;
  std::vector<ir::ValueId> roots_;
};

}  // namespace

std::vector<bool> findSteering(const ir::Function& function, const Program::Block& body) {
  Slicer slicer(function);
  slicer.scan(body);
  return std::move(slicer).slice();
}

}  // namespace lanesmith::exec
