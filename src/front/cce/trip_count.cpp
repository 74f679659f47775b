// As long as nothing wraps around, the left side of the test moves by a fixed stride, and the trips are a
// quotient.
#include "front/cce/trip_count.h"

#include <algorithm>
#include <bit>

namespace lanesmith::front::cce {
namespace {

using ir::Element;

/// Sums of a few such numbers cannot overflow 64 bits.
constexpr int64_t kModerate = int64_t{1} << 60;

class TripCounter {
 public:
  /// Each trip moves the left side of `test` by `stride`.
  TripCounter(Integers& integers, const Comparison& test, const Counter& counter, int64_t stride)
      : integers_(integers), test_(test), counter_(counter), stride_(stride) {}

  std::optional<TripCount> count() && {
    const Affine initial = integers_.exact(counter_.start, counter_.type);
    const Affine first = integers_.exact(
        test_.left + (initial - Affine::of(counter_.placeholder)) * (stride_ / counter_.step), test_.type);
    if (!findSpan(first)) return std::nullopt;
    divideSpan();

    // Each moving value must still fit its type when the test fails. Until then it lies in between.
    const Wide farthest = stride_ > 0 ? integers_.range(high_).high + stride_ - 1
                                      : integers_.range(low_).low + stride_ + (isInclusive() ? 0 : 1);
    requireFit(first, stride_, test_.type, farthest);
    if (ir::bits(counter_.type) < ir::bits(test_.type)) {
      // So that the product of the trips and the step cannot overflow.
      if (!isModerate(high_)) require(Operator::LessEqual, count_.trips, int64_t{1} << 32, Element::U64);
      requireFit(initial, counter_.step, counter_.type,
                 test_.left.asBasis() ? std::optional(farthest) : std::nullopt);
    }
    if (std::ranges::count(count_.requisites, Affine{0}) > 0) return std::nullopt;
    if (!count_.requisites.empty() && mayEndSoonAfterWrapping()) return std::nullopt;
    count_.index = {0, std::max<Wide>(mostTrips_ - 1, 0)};
    return std::move(count_);
  }

 private:
  [[nodiscard]] bool isInclusive() const {
    return test_.op == (stride_ > 0 ? Operator::LessEqual : Operator::GreaterEqual);
  }

  [[nodiscard]] bool isModerate(const Affine& value) const {
    return integers_.range(value, test_.type).within({-kModerate, kModerate});
  }

  /// A counter whose step is a power of 2 only meets values that passed the test before.
  [[nodiscard]] bool mayEndSoonAfterWrapping() const {
    const bool repeats = std::has_single_bit(static_cast<uint64_t>(std::abs(counter_.step))) &&
                         integers_.range(test_.left).within(ir::valuesOf(test_.type));
    return ir::bits(counter_.type) < 32 && !repeats;
  }

  void require(Operator op, const Affine& value, int64_t limit, Element type) {
    const Affine condition = integers_.compare(op, value, {limit}, type);
    if (condition != Affine{1}) count_.requisites.push_back(condition);
  }

  /// Returns whether the test is one that ends the loop at its bound.
  bool findSpan(const Affine& first) {
    const Affine bound = integers_.exact(test_.right, test_.type);
    low_ = stride_ > 0 ? first : bound;
    high_ = stride_ > 0 ? bound : first;
    const bool meetsBound = test_.op == Operator::NotEqual && (high_ - low_).over(std::abs(stride_)) &&
                            integers_.range(high_ - low_).low >= 0;
    const bool isStrict = test_.op == (stride_ > 0 ? Operator::Less : Operator::Greater);
    if ((!isStrict && !isInclusive() && !meetsBound) || !isModerate(low_)) return false;
    if (isModerate(high_)) return true;
    if (isInclusive() || integers_.range(low_, test_.type).low < 0) return false;
    // A signed bound of 64 bits needs no check: to overflow, the counter would have to run for centuries.
    if (!isSigned(test_.type)) {
      require(Operator::LessEqual, high_, kModerate, test_.type);
      high_ = integers_.minimum(high_, {kModerate}, test_.type);
    }
    return true;
  }

  void divideSpan() {
    if (isInclusive()) high_ = high_ + Affine{1};
    const bool isOrdered = integers_.range(high_ - low_).low >= 0;
    const Affine distance = (isOrdered ? high_ : integers_.maximum(high_, low_, Element::S64)) - low_;
    const int64_t length = std::abs(stride_);
    const std::optional<Affine> whole = distance.over(length);
    count_.trips =
        whole ? *whole
              : integers_.binary(Operator::Divide, distance + Affine{length - 1}, {length}, Element::U64);
    mostTrips_ = integers_.range(count_.trips, Element::U64).high;
  }

  /// `farthest` is the extreme that the value can reach, where that is known.
  void requireFit(const Affine& start, int64_t change, Element type, std::optional<Wide> farthest) {
    const bool rises = change > 0;
    const Wide edge = rises ? ir::valuesOf(type).high : ir::valuesOf(type).low;
    if (edge > kModerate || edge < -kModerate ||
        (farthest && (rises ? *farthest <= edge : *farthest >= edge)))
      return;
    const Range starts = integers_.range(start, type);
    mostTrips_ = std::min(mostTrips_, (edge - (rises ? starts.low : starts.high)) / change);
    require(rises ? Operator::LessEqual : Operator::GreaterEqual, start + count_.trips * change,
            static_cast<int64_t>(edge), Element::S64);
  }

  Integers& integers_;
  const Comparison& test_;
  const Counter& counter_;
  int64_t stride_;
  /// The ends of the span that the left side of the test moves through.
  Affine low_;
  Affine high_;
  Wide mostTrips_ = 0;
  TripCount count_;
};

}  // namespace

std::optional<TripCount> countTrips(Integers& integers, const Comparison& test, const Counter& counter) {
  const Wide stride = Wide{counter.step} * test.left.coefficient(counter.placeholder);
  if (stride == 0 || !ir::valuesOf(Element::S32).contains(stride)) return std::nullopt;
  return TripCounter(integers, test, counter, static_cast<int64_t>(stride)).count();
}

}  // namespace lanesmith::front::cce
