#include "opt/copier.h"

namespace lanesmith::opt {

void Copier::bind(const Values& from, const Values& to) {
  for (size_t i = 0; i < from.size(); ++i) bind(from[i], to[i]);
}

ValueId Copier::operator()(ValueId value) const {
  const auto found = values_.find(value);
  return found == values_.end() ? value : found->second;
}

Values Copier::operator()(Values values) const {
  for (ValueId& value : values) value = (*this)(value);
  return values;
}

Index Copier::operator()(const Index& index) const {
  if (!index.varies()) return index;
  return index.with([&](const Atom& atom) -> std::optional<Index> {
    const auto found = counters_.find(atom);
    return found == counters_.end() ? std::nullopt : std::optional(found->second);
  });
}

Values Copier::renew(const Values& values) {
  for (const ValueId value : values) bind(value, nest_->fresh());
  return (*this)(values);
}

Statement Copier::copy(const Statement& statement) {
  Statement made{.info = statement.info, .source = statement.source, .label = statement.label};
  for (const Operand& operand : statement.operands)
    made.operands.push_back(std::visit([&](const auto& each) { return Operand((*this)(each)); }, operand));
  if (statement.isLoop()) {
    made.trips = (*this)(statement.trips);
    made.counter = Atom::counter(nest_->fresh(), made.trips);
    bind(*statement.counter, *made.counter);
    made.arguments = renew(statement.arguments);
    for (const Statement& inner : statement.body) made.body.push_back(copy(inner));
    made.nexts = (*this)(statement.nexts);
  }
  made.results = renew(statement.results);
  return made;
}

Statement newLoop(LoopNest& nest, const Statement& like, const Index& trips, const Values& initials) {
  Statement loop{.source = like.source,
                 .counter = Atom::counter(nest.fresh(), trips),
                 .trips = trips,
                 .label = like.label};
  for (const ValueId initial : initials) {
    loop.operands.emplace_back(initial);
    loop.arguments.push_back(nest.fresh());
    loop.results.push_back(nest.fresh());
  }
  loop.nexts = loop.arguments;
  return loop;
}

Values appendTrip(LoopNest& nest, const Statement& loop, const Index& trip, const Values& carried,
                  Block& block) {
  Copier copier(nest);
  copier.bind(*loop.counter, trip);
  copier.bind(loop.arguments, carried);
  for (const Statement& statement : loop.body) block.push_back(copier.copy(statement));
  return copier(loop.nexts);
}

Statement unrolled(LoopNest& nest, const Statement& loop, const Index& first, const Index& trips, int factor,
                   const Values& initials) {
  Statement made = newLoop(nest, loop, trips, initials);
  for (int copy = 0; copy < factor; ++copy)
    made.nexts = appendTrip(nest, loop, first + Index(*made.counter) * factor + copy, made.nexts, made.body);
  return made;
}

Values appendRemainder(LoopNest& nest, const Statement& loop, const Index& first, const Values& carried,
                       Block& block) {
  if (first == loop.trips) return carried;
  block.push_back(unrolled(nest, loop, first, loop.trips - first, 1, carried));
  const std::span rest(&block.back(), 1);
  forEachStatement(rest, [](Statement& statement) { statement.label = kNoLabel; });
  return block.back().results;
}

}  // namespace lanesmith::opt
