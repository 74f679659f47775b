#include <algorithm>
#include <string>

#include "front/read.h"
#include "harness/catch.h"
#include "search/lift/pose.h"
#include "search/lift/scopes.h"
#include "search/lift/tidy.h"

namespace lanesmith::lift {
namespace {

const isa::Isa& builtin() {
  static const isa::Isa kIsa = isa::Isa::builtin();
  return kIsa;
}

ir::Function readCase(const std::string& path) {
  return front::readFunction({path, readFile(std::string(LANESMITH_SOURCE_DIR) + "/" + path)});
}

struct Lifting {
  explicit Lifting(const std::string& name) : function(readCase("tests/e2e/optimize/" + name + ".pto")) {}

  [[nodiscard]] const Run& run(size_t site = 0) const { return lifted.sites.at(site).runs.back(); }

  ir::Function function;
  Analysis analysis{builtin(), function};
  LaneOps laneOps{builtin(), function};
  Lifted lifted = lift(analysis, laneOps, Grouping::Together);
};

int countOps(const ir::Region& region, std::string_view name) {
  int count = 0;
  ir::walk(region, [&](const ir::Op& op) { count += op.name == name ? 1 : 0; });
  return count;
}

Tile copyOf(std::vector<int64_t> from) {
  std::vector<int64_t> to;
  while (to.size() < from.size()) to.push_back(4 * std::ssize(to));
  const int lanes = static_cast<int>(from.size());
  return {{{32, lanes, Places{{}, {}, std::move(from)}}}, {{0, ir::Element::F32, {{}, {}, std::move(to)}}}};
}

}  // namespace

TEST_CASE("a tile divides where its places repeat, and repeating undoes that") {
  const Tile swapped = copyOf({4, 0, 12, 8, 20, 16, 28, 24});
  CHECK(!divide(swapped, 8));
  const std::optional<Tile> pair = divide(swapped, 4);
  REQUIRE(pair);
  CHECK(std::get<Places>(pair->vectors[0].source).stride == 8);
  CHECK(std::get<Places>(repeat(*pair, 4).vectors[0].source).offsets ==
        std::get<Places>(swapped.vectors[0].source).offsets);
}

TEST_CASE("VMI and VPTO lift to the same problem") {
  const Lifting logical("logical-192");
  const Lifting physical("contiguous-rows");
  const Cut cut{256, 256};
  CHECK(pose(logical.analysis, logical.run(), cut, 512)->problem ==
        pose(physical.analysis, physical.run(), cut, 512)->problem);
}

TEST_CASE("a run takes in the loops that continue it, and no others") {
  CHECK(Lifting("contiguous-rows").run().length() == 3072);
  CHECK(Lifting("padded-rows").run().length() == 600);
  CHECK(Lifting("post-update").run().length() == 2048);
  CHECK(Lifting("beside-reduction").run().anchor->name == "pto.vsts");
}

TEST_CASE("the sign of a count is read from the spec of its mask") {
  CHECK(Lifting("carried-count").run().count->isUnsigned);
  CHECK(!Lifting("logical-narrow-tail").run().count->isUnsigned);
}

TEST_CASE("a masked tile keeps within the over-read") {
  const Lifting tail("logical-narrow-tail");
  const auto overRead = [&](int64_t lanes) {
    const std::optional<Posed> posed = pose(tail.analysis, tail.run(), {lanes, lanes, true}, 512);
    return posed ? std::get<search::Stream>(posed->problem.inputs[0].place).overread : -1;
  };
  CHECK(overRead(64) == 512);
  CHECK(overRead(128) == 256);
  CHECK(overRead(256) == -1);
}

TEST_CASE("a tile in place reads nothing that the next one writes") {
  const Lifting inPlace("in-place");
  const std::optional<Posed> posed = pose(inPlace.analysis, inPlace.run(), {64, 64}, 512);
  CHECK(std::get<search::Stream>(posed->problem.inputs[0].place).overread == 0);
}

TEST_CASE("tidying hoists a mask, and drops a loop that stores nothing") {
  ir::Function function = readCase("tests/e2e/optimize/in-place.pto");
  ir::Op& scope = *scopesOf(function.body).front();
  tidy(builtin(), function, scope, Hoist::LoadsToo);
  ir::Region& body = scope.regions[0].ops.back().regions[0];
  CHECK(countOps(body, "pto.pset_b16") == 0);
  CHECK(countOps(body, "pto.vlds") == 1);
  body.ops.pop_back();
  tidy(builtin(), function, scope, Hoist::LoadsToo);
  CHECK(scope.regions[0].ops.empty());
}

}  // namespace lanesmith::lift
