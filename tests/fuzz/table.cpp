// Rule tables: whatever is read can be printed, and read again.
#include "rules/table.h"

#include "target.h"

namespace lanesmith::fuzz {

void feed(const NamedText& file) {
  requireRoundTrip(rules::parseTable(file), rules::printTable, rules::parseTable);
}

}  // namespace lanesmith::fuzz
