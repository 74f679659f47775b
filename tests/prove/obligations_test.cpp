// For each obligation, a pair that breaks it and no other. So none can be taken out of the checker unnoticed.
#include "harness/catch.h"
#include "harness/kernel.h"
#include "prove/check/checker.h"
#include "term/facts.h"

namespace lanesmith::prove {
namespace {

using Names = std::set<std::string>;
using testing::kernel;
using testing::scope;

const std::string kPointers = "%in: !p, %out: !p, %gm: !g";
const std::string kLoad = "%x = pto.vlds %in[%c0] : !p -> !v\n";
const std::string kCopy = kLoad + "pto.vsts %x, %out[%c0], %all : !v, !p, !m\n";
const std::string kMisaligned = "%y = pto.vlds %in[%c1] : !p -> !v\n";
const std::string kStoreAgain = "pto.vsts %x, %out[%c0], %all : !v, !p, !m\n";
const std::string kTransfer =
    "pto.mte_ub_gm %in, %gm, %l32 nburst(%l1, %l32, %l32) : !p, !g, i64, i64, i64, i64\n";
const std::string kBlock = "%block = pto.get_block_idx\n";

/// The obligations that fail. There is a proof if and only if there are none.
Names broken(const exec::Program& source, const exec::Program& target, const Options& options = {}) {
  const Question question(source, &target, options);
  Lemmas lemmas(question.options);
  Trial trial(question, Case(question));
  Checker checker(trial, lemmas, [](term::Term, bool) {});
  CHECK_FALSE(checker.proof());
  checker.prepare();
  Names names;
  while (const std::optional<Failure> failure = checker.next(Effort::Full))
    names.emplace(failure->obligation);
  CHECK(checker.proof().has_value() == names.empty());
  return names;
}

Names broken(const std::string& source, const std::string& target, const Options& options = {}) {
  return broken(kernel(kPointers, source), kernel(kPointers, target), options);
}

TEST_CASE("a correct pair breaks no obligation") { CHECK(broken(scope(kCopy), scope(kCopy)).empty()); }

TEST_CASE("faults and races are obligations of each side") {
  CHECK(broken(scope(kCopy + kMisaligned), scope(kCopy)) == Names{"source faults"});
  CHECK(broken(scope(kCopy), scope(kCopy + kMisaligned)) == Names{"target faults"});
  CHECK(broken(scope(kCopy + kStoreAgain), scope(kCopy)) == Names{"source races"});
  CHECK(broken(scope(kCopy), scope(kCopy + kStoreAgain)) == Names{"target races"});
}

TEST_CASE("bytes, results and extents are compared") {
  CHECK(broken(scope(kCopy), scope(kLoad)) == Names{"memory"});
  CHECK(broken(kernel("", "return %c1 : index", "index"), kernel("", "return %c2 : index", "index")) ==
        Names{"results"});
  CHECK(broken(scope(kCopy), scope(kCopy + "%y = pto.vlds %in[%c1024] : !p -> !v")) == Names{"extents"});
}

TEST_CASE("a block keeps to its own bytes") {
  const std::string read =
      "pto.mte_gm_ub %gm, %in, %l0, %l32 nburst(%l1, %l32, %l32) : !g, !p, i64, i64, i64, i64, i64\n"
      "pto.barrier <PIPE_ALL>\n";
  CHECK(broken(kBlock + read, kBlock + read + kTransfer + "pto.barrier <PIPE_ALL>") == Names{"blocks"});
}

TEST_CASE("the state that is left for the caller is compared") {
  CHECK(broken("", "pto.set_atomic_s32") == Names{"registers"});
  CHECK(broken("", R"(pto.set_flag["PIPE_V", "PIPE_MTE3", "EVENT_ID0"])") == Names{"signals"});
  CHECK(broken(kTransfer + "pto.barrier <PIPE_ALL>", kTransfer) == Names{"completion"});
}

TEST_CASE("the ledger wants every case") {
  const exec::Program program = kernel("%n: i32", "");
  const Question question(program, &program, {});
  Lemmas lemmas(question.options);
  const auto halve = [&](const Case& values, int64_t at) {
    Trial trial(question, values);
    return values.split(Formula::of(slt(trial.integers()[0], term::wide(at)), values.axes()).value());
  };
  const auto prove = [&](const Case& values) {
    Trial trial(question, values);
    Checker checker(trial, lemmas, [](term::Term, bool) {});
    checker.prepare();
    CHECK_FALSE(checker.next(Effort::Quick));
    return checker.proof().value();
  };
  const auto [negative, rest] = halve(Case(question), 0);
  const auto [small, large] = halve(rest, 100);
  Ledger ledger(question);
  for (const Case& values : {negative, small, small, Case(question, {100}), halve(Case(question), 100)[1]}) {
    ledger.add(prove(values));
    CHECK_FALSE(ledger.certificate());
  }
  ledger.add(prove(large));
  CHECK(ledger.certificate());
}

}  // namespace
}  // namespace lanesmith::prove
