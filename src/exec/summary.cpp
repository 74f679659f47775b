// The body runs up to three times. A probe shows how the integers move, and closed forms are guessed for
// them. A rehearsal, on arbitrary values of all the rest, gives recurrences, which are solved. The last run
// starts from the closed forms, so by induction it is any iteration, once the guesses are checked.
#include "exec/summary.h"

#include <algorithm>

#include "exec/recurrences.h"
#include "term/facts.h"

namespace lanesmith::exec {
namespace {

using term::Term;

/// Names of carried variables, for each depth of loops.
constexpr int64_t kNamesEach = int64_t{1} << 32;

/// A recurrence, and the place that holds it.
struct Item : Recurrence {
  bool isInteger = false;
  std::function<Term()> get;
  std::function<void(Term)> set;
};

class Summary {
 public:
  Summary(Core& core, const Setting& setting, const ir::Op& op, const Partition& partition,
          std::span<const CarriedValue> values, const std::function<void(Term)>& body)
      : core_(core), setting_(setting), values_(values), body_(body) {
    within_ = loop_ = &core.enterLoop(op, partition);
    for (const CarriedValue& value : values) addValue(value);
    for (const auto& [owner, name] : setting.lessons->specials) {
      if (owner == &op) addSpecial(name);
    }
    for (const auto& [owner, buffer] : setting.lessons->carried) {
      if (owner == &op && !core.isProbing()) addBuffer(buffer);
    }
  }

  void run(bool followsData) {
    std::vector<Recurrence*> guessed = guess();
    std::vector<Recurrence*> rest;
    for (Item& item : items_) {
      if (item.current.isNone()) rest.push_back(&item);
    }
    if (followsData && !core_.isProbing() && !rest.empty()) {
      core_.rehearse([&] { runBody(); });
      solveRecurrences(core_.symbols(), *loop_, rest, setting_.normalForm);
    } else {
      for (Recurrence* item : rest) {
        item->current = core_.unknown(item->entry.width());
        item->final = core_.symbols().unknown(item->entry.width(), variablesOf(loop_->outer));
      }
    }
    if (!core_.isProbing()) runForAll(guessed);
    core_.leaveLoop();
    within_ = loop_->outer;
    for (const Item& item : items_) item.set(item.final);
  }

 private:
  void add(bool isInteger, std::function<Term()> get, std::function<void(Term)> set) {
    const Term entry = get();
    const int64_t name = std::ssize(nestOf(core_.loop())) * kNamesEach + std::ssize(items_);
    items_.push_back({{entry, core_.symbols().arbitrary(space::kCarried, entry.width(), name, {})},
                      isInteger,
                      std::move(get),
                      std::move(set)});
  }

  void addValue(const CarriedValue& carried) {
    isa::Value& value = carried.slot->value;
    const ir::Type& type = carried.type;
    buffers_.push_back(value.buffer);
    origins_.push_back(carried.slot->origin);
    // An align state holds bytes, and then words that say where they belong.
    const bool isAlign = type.is(ir::Type::Kind::Align);
    for (size_t first = 0, count = 0; first < value.terms.size(); first += count) {
      const bool isWord = isAlign && first >= isa::kAlignStateBytes / 2;
      count = isVector(type) ? bytes(type.element) : isWord ? 8 : 1;
      const bool isInteger =
          isWord || isPointer(type) || (isIntegerScalar(type) && value.terms[0].width() > 1);
      const bool steers = isWord || isPointer(type) || carried.steers;
      add(
          isInteger, [&value, first, count] { return join(std::span(value.terms).subspan(first, count)); },
          [&value, first, count, steers, isInteger, this](Term term) {
            split(steers || (isInteger && core_.isProbing()) ? asInteger(term) : term,
                  std::span(value.terms).subspan(first, count));
          });
    }
  }

  void addSpecial(const std::string& name) {
    add(
        true, [this, name] { return core_.special(name); },
        [this, name](Term term) { core_.state().specials[name] = asInteger(term); });
  }

  void addBuffer(isa::BufferId buffer) {
    add(
        false, [this, buffer] { return core_.state().memory.contents(buffer, loop_); },
        [this, buffer](Term contents) { core_.state().memory.reset(buffer, contents, within_); });
  }

  /// Runs an iteration from the closed forms that are known, and from variables for the others.
  void runBody() {
    for (const Item& item : items_) item.set(item.current.isNone() ? item.variable : item.current);
    body_(loop_->index);
    for (size_t i = 0; i < values_.size(); ++i) {
      if (values_[i].slot->value.buffer != buffers_[i] && !core_.isProbing())
        core_.undecided(loop_->variable);
      values_[i].slot->value.buffer = buffers_[i];
    }
    for (Item& item : items_) item.next = item.get();
  }

  std::vector<Recurrence*> guess() {
    std::vector<Recurrence*> integers;
    for (size_t i = 0; i < items_.size(); ++i) {
      if (items_[i].isInteger && !setting_.lessons->irregular.contains({loop_->op, i}))
        integers.push_back(&items_[i]);
    }
    if (integers.empty()) return {};
    core_.probe([&] { runBody(); });
    guessInductions(core_.symbols(), *loop_, integers);
    std::erase_if(integers, [](const Recurrence* integer) { return integer->current.isNone(); });
    return integers;
  }

  void runForAll(std::span<Recurrence* const> guessed) {
    Dependences& dependences = core_.state().ordering.dependences();
    for (size_t i = 0; i < values_.size(); ++i)
      origins_[i] = values_[i].slot->origin = dependences.carried(*loop_, origins_[i]);
    runBody();
    for (size_t i = 0; i < values_.size(); ++i)
      values_[i].slot->origin = dependences.carryOn(origins_[i], values_[i].slot->origin);
    for (size_t i = 0; i < items_.size(); ++i) {
      Item& item = items_[i];
      core_.use(std::array{item.entry, item.next});
      if (std::ranges::count(guessed, &item) == 0) continue;
      if (!isClosed(item.current) ||
          !isInductive(core_.symbols(), *loop_, item.entry, item.current, item.next))
        setting_.lessons->irregular.emplace(loop_->op, i);
      item.final = atIteration(core_.symbols(), *loop_, item.next, loop_->count - term::wide(1));
    }
  }

  /// Whether `form` holds none of this loop's carried variables.
  [[nodiscard]] bool isClosed(Term form) const {
    const std::vector<Term> variables = core_.symbols().loopVariablesOf(std::array{form});
    return std::ranges::none_of(
        items_, [&](const Item& item) { return std::ranges::count(variables, item.variable) > 0; });
  }

  Core& core_;
  const Setting& setting_;
  std::span<const CarriedValue> values_;
  const std::function<void(Term)>& body_;
  const Loop* loop_ = nullptr;
  const Loop* within_ = nullptr;  ///< The innermost loop that is open when an item is set.
  std::vector<Item> items_;
  std::vector<isa::BufferId> buffers_;
  std::vector<Origin> origins_;
};

}  // namespace

void summarise(Core& core, const Setting& setting, const ir::Op& op, const Partition& partition,
               std::span<const CarriedValue> values, bool followsData,
               const std::function<void(Term)>& body) {
  Summary(core, setting, op, partition, values, body).run(followsData);
}

}  // namespace lanesmith::exec
