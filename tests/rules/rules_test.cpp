#include <random>
#include <set>

#include "analysis/op_table.h"
#include "harness/catch.h"
#include "rules/conflicts.h"
#include "rules/header/facts.h"
#include "rules/problem.h"

namespace lanesmith::rules {
namespace {

using ir::Element;

std::vector<Problem> problemsOf(const std::string& families) {
  return parseProblems(
      {"p.json", R"({"version": 1, "sets": {"wide": ["f32", "si32"]}, "families": [)" + families + "]}"});
}

Rule loadRule(std::string name, Conditions conditions, double cycles) {
  return {.name = std::move(name),
          .key = {Operation::Load, 64, {}, *parseHome("ls(2)"), {{Element::F16, Element::F16}}},
          .conditions = conditions,
          .cost = {{"default", cycles}}};
}

Recipe copyWith(const std::string& dist) {
  return {{{"pto.vlds", {"src"}, {{"x", "vreg<$from>"}}, 0, {{"dist", dist}}}}};
}

Rule rewrite(std::string name, const std::string& from, const std::string& to) {
  return {.name = std::move(name),
          .key = {Operation::Rewrite, 64, {}, {}, {{Element::F32, Element::F32}}},
          .match = copyWith(from),
          .recipe = copyWith(to),
          .cost = {{"default", 1}}};
}

TEST_CASE("a family is one problem for each width, length and pair of layouts") {
  const auto problems = problemsOf(
      R"x({"operation": "layout", "types": ["@wide", "ui8"], "lanes": [64, 128], "source": "c", "result": ["c", "ls(4)", "d(2)"]})x");
  std::vector<std::string> names;
  for (const Problem& problem : problems) names.push_back(problem.name);
  CHECK(names == std::vector<std::string>{"layout.b8.x64.c-ls4", "layout.b8.x64.c-d2", "layout.b8.x128.c-ls4",
                                          "layout.b8.x128.c-d2", "layout.b32.x64.c-d2",
                                          "layout.b32.x128.c-d2"});
  CHECK(problems.back().key.instances.size() == 2);
}

TEST_CASE("masks and gaps multiply only the keys that have them") {
  const std::string rest =
      R"(, "types": "f16", "lanes": 64, "mask": ["full", "prefix"], "gaps_in": ["arbitrary", "zero"]})";
  CHECK(problemsOf(R"({"operation": "load", "result": "c")" + rest).size() == 1);
  CHECK(problemsOf(R"({"operation": "store", "source": "c")" + rest).at(1).variants.size() == 1);
  CHECK(problemsOf(R"x({"operation": "store", "source": "ls(2)")x" + rest).at(1).variants.size() == 2);
}

TEST_CASE("a repeat shares masks, moves offsets and chains the count") {
  const Recipe unit{{{"pto.pset_b32", {}, {{"all", "mask<b32>"}}},
                     {"pto.plt_b32", {"count"}, {{"live", "mask<b32>"}, {"rest", "i32"}}},
                     {"pto.vlds", {"src", "all", "live"}, {}, 8}}};
  std::vector<std::string> lines;
  for (const Step& step : repeat(unit, 64, 128).steps) lines.push_back(spelling(step));
  CHECK(lines ==
        std::vector<std::string>{"m0 = pto.pset_b32 : mask<b32>", "m1, s0 = pto.plt_b32 count : mask<b32>",
                                 "pto.vlds src, m0, m1 {offset = 8}", "m2, s1 = pto.plt_b32 s0 : mask<b32>",
                                 "pto.vlds src, m0, m2 {offset = 72}"});
}

TEST_CASE("grouping neither adds nor drops an instance") {
  std::mt19937 random(1);
  for (int trial = 0; trial < 200; ++trial) {
    std::vector<Instance> instances;
    for (const Element to : {Element::F16, Element::BF16}) {
      for (const char* rounding : {"", "R", "A", "Z"}) {
        for (const char* saturation : {"", "SAT", "NOSAT"}) {
          if (random() % 2 == 0) instances.push_back({Element::F32, to, rounding, saturation});
        }
      }
    }
    std::vector<Instance> expanded;
    for (const InstanceGroup& group : grouped(instances))
      std::ranges::copy(expand(group), std::back_inserter(expanded));
    REQUIRE(std::ranges::is_permutation(expanded, instances));
  }
}

TEST_CASE("every rule of the catalog survives being made a function and a recipe again") {
  const std::string text = readFile(LANESMITH_SOURCE_DIR "/rules/catalog.json");
  const Table table = parseTable({"catalog.json", text});
  CHECK((printTable(table) == text));
  for (const Rule& rule : table.rules) {
    // The values of a general rule keep the names that its problem gave them.
    if (rule.key.isGeneral()) continue;
    const Instance& instance = rule.key.instances.front();
    const ir::Function function = instantiate(rule.recipe, rule.key, rule.conditions.mask, instance);
    REQUIRE(generalize(function, rule.key, rule.conditions.mask, instance) == rule.recipe);
  }
}

TEST_CASE("two rules for a key overlap unless each is better somewhere") {
  const Rule plain = loadRule("plain", {}, 1);
  const Conditions zeroed{.gapsOut = Gaps::Zero};
  CHECK(findConflicts({{plain, loadRule("dearer but zeroes", zeroed, 2)}}).empty());
  CHECK(findConflicts({{plain, loadRule("as cheap and zeroes", zeroed, 1)}}).size() == 1);
  CHECK(findConflicts({{plain, loadRule("dearer", {}, 2)}}).size() == 1);
  CHECK(findConflicts({{plain, plain}}).size() == 1);
}

TEST_CASE("rewrites may chain but not cycle") {
  Table table{{rewrite("a", "A", "B"), rewrite("b", "B", "C")}};
  CHECK(findConflicts(table).empty());
  table.rules.push_back(rewrite("c", "C", "A"));
  CHECK(findConflicts(table).at(0).message == "is on a cycle of rewrites: a -> b -> c -> a");
  table.rules.back() = rewrite("c", "A", "D");
  CHECK(findConflicts(table).at(0).message.starts_with("overlaps rule 'a'"));
}

}  // namespace
TEST_CASE("the exported header knows how far each load and store reaches") {
  const isa::Isa isa = isa::Isa::builtin();
  const analysis::OpTable ops(isa, {});
  std::set<std::string_view> verbatim;
  for (const std::string& name : isa.opNames()) {
    if (!ir::isA(name, ir::OpKind::Load, ir::OpKind::Store)) continue;
    for (const isa::LegalForm& legal : isa.forms(name, std::array{Element::U8, Element::U16, Element::U32})) {
      const analysis::OpInfo& info = ops.of(legal.form);
      INFO(isa::spelling(legal.form));
      CHECK(info.extent > 0);
      CHECK(table::reachOf(info.text("dist")) >= info.extent);
      if (info.movesVerbatim) verbatim.insert(info.text("dist"));
    }
  }
  CHECK(verbatim == std::set<std::string_view>{"NORM", "NORM_B8", "NORM_B16", "NORM_B32"});
}

}  // namespace lanesmith::rules
