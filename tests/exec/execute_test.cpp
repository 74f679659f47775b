// One symbolic iteration against the trips that it stands for.
#include "exec/execute.h"

#include "harness/catch.h"
#include "harness/kernel.h"
#include "term/facts.h"

namespace lanesmith::exec {
namespace {

using term::Term;
using term::wide;
using testing::kernel;
using testing::scope;

/// Takes each trip for one iteration, or claims `surplus` more than there are.
struct PlainGuide final : Guide {
  Partition divide(const ir::Op& /*op*/, Term trips, const Loop* /*outer*/) override {
    return {.count = trips + wide(surplus)};
  }
  void branch(Term /*condition*/) override {}

  int64_t surplus = 0;
};

/// Executes kernels of the arguments `%in`, `%out` and `%n`, which is from 2 to 100.
struct Machine {
  Machine() {
    setting.initial = [this](const Position& at, std::span<Term> bytes) { symbols.fill(at, bytes); };
    setting.capacity = [](isa::BufferId) { return ir::kUnifiedBufferBytes; };
  }

  Outcome run(const std::string& body, const std::string& result = "") {
    lessons = {};
    return execute(programs.emplace_back(kernel("%in: !p, %out: !p, %n: index", body, result)), arguments,
                   setting);
  }
  size_t racesOf(const std::string& body) {
    const Outcome outcome = run(body);
    return liveRaces(programs.back(), arguments, setting, outcome).size();
  }

  term::Pool pool{term::Pool::Mode::Prove};
  Symbols symbols{pool};
  Term n = boundedVariable(pool, {space::kInteger, 0}, {2, 100});
  std::vector<isa::Value> arguments{{{wide(0)}, 0}, {{wide(0)}, 1}, {{n}}};
  PlainGuide guide;
  Lessons lessons;
  Setting setting{.symbols = &symbols, .guide = &guide, .lessons = &lessons};
  std::deque<Program> programs;
};

std::string copyLoop(const std::string& stride, const std::string& end = "") {
  return scope(fmt::format(R"(scf.for %i = %c0 to %n step %c1 {{
    %at = arith.muli %i, {} : index
    %x = pto.vlds %in[%at] : !p -> !v
    pto.vsts %x, %out[%at], %all : !v, !p, !m
    {}
  }})",
                           stride, end));
}

TEST_CASE_METHOD(Machine, "a loop of run-time length has the footprints of one iteration") {
  const Outcome outcome = run(copyLoop("%c64"));
  REQUIRE(outcome.footprints.size() == 2);
  CHECK(outcome.footprints[1].at.frame == outcome.loops[0].variable * wide(256));
  CHECK(outcome.loops[0].count == n);
  CHECK(lessons.carried.empty());
}

TEST_CASE_METHOD(Machine, "iterations that share bytes carry the buffer, and race without a barrier") {
  CHECK(racesOf(copyLoop("%c64")) == 0);
  CHECK(racesOf(copyLoop("%c32")) > 0);
  CHECK(lessons.carried.size() == 1);
  CHECK(racesOf(copyLoop("%c32", R"(pto.mem_bar "VST_VST")")) == 0);
}

TEST_CASE_METHOD(Machine, "a partition that does not add up is refused") {
  guide.surplus = 1;
  CHECK_THROWS_AS(run(copyLoop("%c64")), Undecided);
}

TEST_CASE_METHOD(Machine, "a carried integer gets its closed form") {
  const Outcome outcome = run(R"(%sum = scf.for %i = %c0 to %n step %c1 iter_args(%a = %c1) -> (index) {
    %b = arith.addi %a, %c8 : index
    scf.yield %b : index
  }
  return %sum : index)",
                              "index");
  CHECK(mustHold(eq(asInteger(outcome.results[0].terms[0]), n * wide(8) + wide(1))));
}

TEST_CASE_METHOD(Machine, "equal accumulators are one term, and others are not") {
  const auto sum = [&](const std::string& op, const std::string& stride) {
    return run(fmt::format(R"(%first = pto.vlds %out[%c0] : !p -> !v
      %sum = scf.for %i = %c0 to %n step %c1 iter_args(%a = %first) -> (!v) {{
        %at = arith.muli %i, {} : index
        %x = pto.vlds %in[%at] : !p -> !v
        %b = pto.{} %a, %x, %all : !v, !v, !m -> !v
        scf.yield %b : !v
      }}
      return %sum : !v)",
                           stride, op),
               "!v")
        .results[0]
        .terms;
  };
  CHECK(sum("vadd", "%c64") == sum("vadd", "%c64"));
  CHECK(sum("vadd", "%c64") != sum("vadd", "%c128"));
  CHECK(sum("vadd", "%c64") != sum("vmax", "%c64"));
}

}  // namespace
}  // namespace lanesmith::exec
