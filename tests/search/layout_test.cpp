#include <random>
#include <set>

#include "search/fixture.h"
#include "support/files.h"

namespace lanesmith::testing {
namespace {

using namespace search;
using enum ir::Element;
using Kind = ir::Layout::Kind;

/// The project's specs, with the one occurrence of `from` in `file` replaced.
isa::Isa editedSpecs(std::string_view file, std::string_view from, std::string_view to) {
  std::vector<NamedText> files = readFolder(LANESMITH_SOURCE_DIR "/specs", ".spec");
  const auto edited =
      std::ranges::find_if(files, [&](const NamedText& each) { return each.name.ends_with(file); });
  REQUIRE(edited != files.end());
  const size_t at = edited->text.find(from);
  REQUIRE(at != std::string::npos);
  edited->text.replace(at, from.size(), to);
  return isa::Isa::parse(std::move(files));
}

NodeId splat(Problem& problem, ir::Element element, int lanes) {
  return problem.apply(element, lanes, {"pto.vbr", {problem.scalar(element)}});
}

TEST_CASE("f32 to fp8 has a front from four stores down to one") {
  const Solving& s = builtin();
  const Result result = s.solve(castChain(s.isa, {F32, E4M3}, 256));
  CHECK(fewestInstructions(result) == 10);
  CHECK(result.optimality == Optimality::MeetsBound);
  CHECK(result.stop == Stop::Exhausted);
  std::set<int> stores;
  for (const Lowering& lowering : result.front) stores.insert(lowering.stores);
  CHECK(stores == std::set{1, 2, 4});
  CHECK(fewestInstructions(s.solve(castChain(s.isa, {F32, E4M3}, 512))) == 19);
  CHECK(fewestInstructions(s.solve(castChain(s.isa, {F32, E4M3}, 192))) == 8);
}

TEST_CASE("The part merge is found for the layouts that suit it") {
  const Solving& s = builtin();
  const Result four =
      s.solve(castChain(s.isa, {F32, E4M3}, 256, Registers{{Kind::Deinterleaved, 4}}, Registers{}));
  CHECK(summarize(four.front.front()) == "4 vcvt, 3 vor");
  CHECK(four.optimality == Optimality::BestInClass);
  CHECK(!four.searched.empty());
  CHECK(summarize(s.solve(castChain(s.isa, {F32, F16}, 128)).front.front()) ==
        "1 vldsx2 DINTLV_B32, 2 vcvt, 1 vor, 1 vsts NORM_B16");
}

TEST_CASE("Moves come from the specs alone") {
  SECTION("A load that is removed is not used") {
    const Solving s{editedSpecs("vpto/loads.spec", R"(form dist = "DINTLV_B32": let width = 32)", "")};
    CHECK(!uses(s.solve(castChain(s.isa, {F32, F16}, 128)), "DINTLV_B32"));
  }
  SECTION("A load that is new is used") {
    const Solving s{editedSpecs("vpto/loads.spec", R"(form dist = "DINTLV_B32")", R"(form dist = "UNZIP")")};
    CHECK(uses(s.solve(castChain(s.isa, {F32, F16}, 128)), "vldsx2 UNZIP"));
  }
  SECTION("Parts are not merged unless the rest of each is zero") {
    const Solving s{
        editedSpecs("vpto/convert.spec", "let unwritten_parts = 0", "let unwritten_parts = unspecified")};
    const Result result = s.solve(castChain(s.isa, {F32, E4M3}, 256));
    for (const Lowering& lowering : result.front)
      CHECK((lowering.stores == 4 || lowering.use[static_cast<size_t>(cost::Unit::CrossLane)] > 0));
  }
  SECTION("A filter takes forms away") {
    const isa::Isa isa = isa::Isa::builtin();
    const Solving s{
        isa, {isa, cost::Timing::builtin(), [](const isa::Form& form) { return form.name != "pto.vstsx2"; }}};
    CHECK(!uses(s.solve(castChain(isa, {F16, F32}, 128)), "vstsx2"));
  }
}

TEST_CASE("A prefix forbids stores that ignore their mask") {
  const Solving& s = builtin();
  Problem problem = castChain(s.isa, {F16, F32}, 256);
  CHECK(uses(s.solve(problem), "vstsx2"));
  problem.prefix = true;
  CHECK(!uses(s.solve(problem), "vstsx2"));
}

TEST_CASE("Loads keep to the limits of their stream") {
  const Solving& s = builtin();
  CHECK(uses(s.solve(castChain(s.isa, {F16}, 64, Stream{.overread = 0})), "vlds"));
  CHECK(s.searcher.solve(castChain(s.isa, {F32}, 256, Stream{.alignment = 2})).front.empty());
}

TEST_CASE("Loads and stores stand in for conversions that only move bytes") {
  const Solving& s = builtin();
  CHECK(summarize(s.solve(castChain(s.isa, {U8, U16}, 128)).front.front()) ==
        "1 vlds UNPK_B8, 1 vsts NORM_B16");
  CHECK(uses(s.solve(castChain(s.isa, {S8, S16}, 128)), "vcvt"));
  for (const bool saturate : {false, true}) {
    Problem problem;
    problem.write(convert(s.isa, problem, problem.read({U32, 64}), U8, saturate));
    CHECK(fewestInstructions(s.solve(problem)) == (saturate ? 3 : 2));
  }
}

TEST_CASE("Graphs with shuffles, broadcasts and several outputs") {
  const Solving& s = builtin();
  Problem problem;
  SECTION("An interleave becomes the store's") {
    const NodeId a = problem.read({F32, 128});
    const NodeId b = problem.read({F32, 128});
    const NodeId both = picked(problem, 256, [&](int i) { return Shuffle::Pick{i % 2 == 0 ? a : b, i / 2}; });
    problem.write(convert(s.isa, problem, both, F16));
    CHECK(fewestInstructions(s.solve(problem)) == 9);
  }
  SECTION("Both halves of a deinterleave share a load") {
    const NodeId pairs = problem.read({F16, 256});
    const auto half = [&](int odd) {
      return picked(problem, 128, [&](int i) { return Shuffle::Pick{pairs, 2 * i + odd}; });
    };
    problem.write(problem.apply(F16, 128, {"pto.vadd", {half(0), half(1)}}));
    CHECK(fewestInstructions(s.solve(problem)) == 3);
  }
  SECTION("Lanes that are made differently are joined") {
    const NodeId a = problem.read({F32, 64});
    const NodeId negated = problem.apply(F32, 64, {"pto.vneg", {a}});
    problem.write(
        picked(problem, 128, [&](int i) { return Shuffle::Pick{i % 2 == 0 ? a : negated, i / 2}; }));
    CHECK(fewestInstructions(s.solve(problem)) == 3);
  }
  SECTION("One expanded scale serves both halves of a row") {
    const NodeId scales = problem.read({BF16, 8});
    const NodeId spread = picked(problem, 256, [&](int i) { return Shuffle::Pick{scales, i / 32}; });
    const NodeId scaled = problem.apply(BF16, 256, {"pto.vmul", {problem.read({BF16, 256}), spread}});
    problem.write(convert(s.isa, problem, convert(s.isa, problem, scaled, F32), E4M3));
    CHECK(fewestInstructions(s.solve(problem)) == 16);
  }
  SECTION("Two outputs share their loads") {
    const NodeId in = problem.read({F32, 256});
    problem.write(convert(s.isa, problem, in, F16));
    problem.write(convert(s.isa, problem, in, E4M3));
    CHECK(fewestInstructions(s.solve(problem)) == 17);
  }
  SECTION("Invariants are not counted, and a comparison feeds a select") {
    const NodeId in = problem.read({F32, 64});
    const NodeId limit = problem.apply(
        F32, 64, {"pto.vadd", {splat(problem, F32, 64), problem.read({F32, 64, Uniform{}, true})}});
    const NodeId below = problem.apply(I1, 64, {"pto.vcmp", {in, limit}, {{"cmp_mode", "lt"}}});
    problem.write(problem.apply(F32, 64, {"pto.vsel", {in, limit, below}}));
    CHECK(summarize(s.solve(problem).front.front()) == "1 vlds NORM, 1 vcmp, 1 vsel, 1 vsts NORM_B32");
  }
  SECTION("Blocks at a stride take one store") {
    Stream blocks;
    for (int i = 0; i < 128; ++i) blocks.offsets.push_back(i / 16 * 17 * 32 + i % 16 * 2);
    CHECK(uses(s.solve(castChain(s.isa, {F32, F16}, 128, Stream{}, blocks)), "1 vsstb"));
  }
}

TEST_CASE("A lowering keeps within the registers that it is given") {
  const Solving& s = builtin();
  const Problem problem = castChain(s.isa, {F32, E4M3}, 256);
  const Result tight = s.solve(problem, {.registers = {.vectors = 2}});
  for (const Lowering& lowering : tight.front) CHECK(lowering.registers.vectors <= 2);
  CHECK(fewestInstructions(tight) > 10);
  CHECK(s.searcher.solve(problem, {.layoutNodes = 100, .fallbackNodes = 100, .registers = {.masks = 0}})
            .front.empty());
}

TEST_CASE("Long chains are interleaved as far as the registers allow") {
  const Solving& s = builtin();
  Problem problem;
  NodeId value = problem.read({F32, 512});
  for (int step = 0; step < 10; ++step)
    value = problem.apply(F32, 512, {"pto.vmuls", {value, problem.scalar(F32)}});
  problem.write(value);
  const auto productsBeforeFirstStore = [&](int registers) {
    const std::vector<Step> steps =
        s.solve(problem, {.registers = {.vectors = registers}}).front.front().steps;
    const auto store = std::ranges::find_if(steps, [](const Step& step) { return step.results.empty(); });
    return std::ranges::count(steps.begin(), store, "pto.vmuls", &Step::name);
  };
  CHECK(productsBeforeFirstStore(32) == 80);
  CHECK(productsBeforeFirstStore(5) == 40);
}

TEST_CASE("Random casts between random places are lowered correctly") {
  const Solving& s = builtin();
  const std::vector<std::vector<ir::Element>> chains = {
      {F32, F16}, {F32, E4M3}, {E4M3, F32}, {BF16, F32}, {U8, U32}, {U16, U8}, {F16}, {U8}, {F32, F16, S8}};
  std::mt19937 random(7);
  const auto place = [&]() -> Place {
    if (random() % 3 == 0) return Stream{.overread = random() % 2 == 0 ? 256 : 512};
    const int factor = 1 << random() % 3;
    return Registers{{factor == 1 ? Kind::Contiguous : Kind::Deinterleaved, factor, 1 << random() % 2},
                     random() % 2 == 0};
  };
  int solved = 0;
  for (int trial = 0; trial < 60; ++trial) {
    INFO(trial);
    const std::vector<ir::Element>& types = chains[random() % chains.size()];
    const int lanes = std::array{64, 128, 256, 96, 200}[random() % 5];
    const Place in = place();
    Problem problem = castChain(s.isa, types, lanes, in, place());
    problem.prefix = random() % 2 == 0;
    if (!s.attempt(problem, {.layoutNodes = 5000, .fallbackNodes = 500}).front.empty()) ++solved;
  }
  // A few need more shuffle stages than this effort reaches.
  CHECK(solved >= 54);
}

TEST_CASE("A malformed problem is an error") {
  const Solving& s = builtin();
  Problem problem;
  const NodeId in = problem.read({F32, 64});
  CHECK_THROWS_WITH(s.searcher.solve(problem), hasText("no output"));
  SECTION("A pick out of range") {
    problem.write(problem.shuffle({{in, 64}}));
    CHECK_THROWS_WITH(s.searcher.solve(problem), hasText("picks an element"));
  }
  SECTION("An op that crosses lanes") {
    problem.write(problem.apply(F32, 64, {"pto.vcadd", {in}}));
    CHECK_THROWS_WITH(s.searcher.solve(problem), hasText("lane by lane"));
  }
  SECTION("A conversion that does not exist") {
    problem.write(problem.apply(S8, 64, {"pto.vcvt", {in}}));
    CHECK_THROWS_AS(s.searcher.solve(problem), Error);
  }
}

}  // namespace
}  // namespace lanesmith::testing
