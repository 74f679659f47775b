#include "front/cce/code.h"

#include <algorithm>
#include <cassert>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "ir/dead_code.h"
#include "ir/integers.h"
#include "ir/op_kind.h"
#include "ir/views.h"

namespace lanesmith::front::cce {
namespace {

/// What the lowering makes freely, and no user would miss.
bool isGlue(const ir::Op& op) {
  using enum ir::OpKind;
  return ir::isA(op.name, ir::Dialect::Arith, ir::Dialect::Builtin, RegisterCast, PointerArithmetic, Unset);
}

}  // namespace

Code::Code(std::string name, const Location& where) : drafts_(1), location_(where) {
  function_.name = std::move(name);
  function_.language = ir::Language::Cce;
  function_.entryCtrl = ir::kLaunchCtrl;
  function_.location = where;
}

ValueId Code::define(const ir::Type& type, int depth) {
  depths_.push_back(depth);
  return function_.addValue(type);
}

void Code::remark(ir::Remark remark) {
  const auto isSame = [&](const ir::Remark& other) {
    return other.message == remark.message && other.location.str() == remark.location.str();
  };
  if (std::ranges::none_of(function_.remarks, isSame)) function_.remarks.push_back(std::move(remark));
}

void Code::suggestName(ValueId value, const std::string& name) {
  std::string& current = function_.values[value].name;
  if (current.empty() && !constants_.contains(value)) current = name;
}

std::vector<ValueId> Code::emit(std::string name, std::vector<ValueId> operands,
                                const std::vector<ir::Type>& results, std::vector<ir::Attribute> attributes,
                                std::vector<ir::Region> regions) {
  Draft& draft = drafts_.back();
  std::vector<ValueId> made = ir::Builder(function_, draft.region, location_)
                                  .op(std::move(name), std::move(operands), results, std::move(attributes));
  draft.region.ops.back().regions = std::move(regions);
  depths_.resize(function_.values.size(), depth());
  ++draft.effects;
  return made;
}

ValueId Code::pure(std::string name, std::vector<ValueId> operands, const ir::Type& result,
                   std::vector<ir::Attribute> attributes) {
  return pure([&](ir::Builder& builder) {
    return builder.value(std::move(name), std::move(operands), result, std::move(attributes));
  });
}

ValueId Code::pure(const std::function<ValueId(ir::Builder&)>& build) {
  ir::Region made;
  ir::Builder builder(function_, made, location_);
  const ValueId result = build(builder);
  if (made.ops.empty()) return result;
  assert(made.ops.size() == 1);
  ir::Op& op = made.ops.front();
  int home = 1;
  for (const ValueId operand : op.operands) home = std::max(home, depths_[operand]);
  std::string key =
      fmt::format("{} {} {}", op.name, fmt::join(op.operands, ","), ir::spelling(typeOf(result)));
  for (const ir::Attribute& attribute : op.attributes) {
    std::visit([&](const auto& value) { key += fmt::format(" {}", value); }, attribute.value);
  }
  Draft& draft = drafts_[home - 1];
  const auto [entry, isNew] = draft.computed.try_emplace(std::move(key), result);
  if (isNew) {
    depths_.push_back(home);
    draft.region.ops.push_back(std::move(op));
  } else {
    function_.values.pop_back();
  }
  return entry->second;
}

ValueId Code::constant(ir::Element type, int64_t bits) {
  bits = ir::wrap(bits, type);
  const ValueId value = pure([&](ir::Builder& builder) { return builder.constant(type, bits); });
  constants_[value] = bits;
  return value;
}

std::optional<int64_t> Code::constantOf(ValueId value) const {
  const auto found = constants_.find(value);
  return found == constants_.end() ? std::nullopt : std::optional(found->second);
}

ValueId Code::reinterpret(ValueId value, const ir::Type& type) {
  return bitcasts_.cast(function_, value, type, [&](ValueId from) {
    return pure([&](ir::Builder& builder) { return builder.bitcast(from, type); });
  });
}

ValueId Code::uninitialised(const ir::Type& type) {
  return emit(type.is(ir::Type::Kind::Align) ? "pto.init_align" : "lanesmith.undef", {}, {type}).front();
}

ValueId Code::argument(const ir::Type& type) {
  return drafts_.back().region.arguments.emplace_back(define(type, depth()));
}

Code::Draft Code::suspend() {
  Draft draft = std::move(drafts_.back());
  drafts_.pop_back();
  return draft;
}

ir::Region Code::close(std::vector<ValueId> operands, std::string terminator) {
  if (!operands.empty()) emit(std::move(terminator), std::move(operands), {});
  return suspend().region;
}

ir::Function Code::snapshot() const {
  ir::Function copy = function_;
  copy.body.arguments = drafts_.front().region.arguments;
  for (const Draft& draft : drafts_)
    std::ranges::copy_if(draft.region.ops, std::back_inserter(copy.body.ops), isGlue);
  return copy;
}

ir::Function Code::finish(std::vector<ValueId> results) && {
  for (const ValueId result : results) function_.resultTypes.push_back(typeOf(result));
  function_.body = close(std::move(results), "func.return");
  removeDeadCode(function_, function_.body, [](const ir::Op& op) { return !isGlue(op) && !ir::isIf(op); });
  return std::move(function_);
}

}  // namespace lanesmith::front::cce
