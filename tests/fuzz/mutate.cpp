// Stands in for libFuzzer in an ordinary build, with the same -seed=N, -runs=N and folders of seeds: it feeds
// the target each seed, and then random edits of them.
#include <algorithm>
#include <array>
#include <cstdio>
#include <random>
#include <span>
#include <vector>

#include <fmt/format.h>

#include "target.h"

namespace lanesmith::fuzz {
namespace {

constexpr auto kAwkward =
    std::to_array<std::string_view>({"0",     "-1",  "255", "65536", "2147483648", "9223372036854775807",
                                     "1e999", "\"",  "(",   ")",     "[",          "]",
                                     "{",     "}",   "<",   ">",     ",",          ":",
                                     "\n",    "\xFF"});

class Mutator {
 public:
  Mutator(const std::vector<NamedText>& seeds, uint64_t seed) : seeds_(seeds), random_(seed) {}

  std::string next() {
    std::string text = anySeed();
    for (size_t edits = 1 + below(2); edits > 0; --edits) edit(text);
    return text;
  }

 private:
  size_t below(size_t bound) { return random_() % bound; }
  const std::string& anySeed() { return seeds_[below(seeds_.size())].text; }

  /// A random run of `text` between two of the `separators`.
  std::string_view piece(std::string_view text, std::string_view separators) {
    const size_t at = below(text.size() + 1);
    const size_t begin = text.substr(0, at).find_last_of(separators) + 1;
    return text.substr(begin, text.find_first_of(separators, at) - begin);
  }

  void edit(std::string& text) {
    // Whole words and lines get past the syntax more often than stray bytes do.
    const std::string_view separators = below(3) == 0 ? "\n" : " \n,:()[]{}<>\"";
    const std::string_view old = piece(text, separators);
    const auto at = static_cast<size_t>(old.data() - text.data());
    switch (below(8)) {
      case 0: text.resize(at); break;
      case 1: text.erase(at, old.size() + 1); break;
      case 2: text.replace(at, 1, 1, static_cast<char>(below(256))); break;
      case 3: text.replace(at, old.size(), kAwkward[below(kAwkward.size())]); break;
      case 4: text.replace(at, old.size(), piece(anySeed(), separators)); break;
      default: text.replace(at, old.size(), std::string(piece(text, separators)));
    }
  }

  const std::vector<NamedText>& seeds_;
  std::mt19937_64 random_;
};

int run(std::span<char*> arguments) {
  uint64_t seed = 1;
  uint64_t runs = 0;
  std::vector<NamedText> seeds;
  for (const std::string argument : arguments) {
    if (argument.starts_with('-')) {
      (argument.starts_with("-seed=") ? seed : runs) = std::stoull(argument.substr(argument.find('=') + 1));
    } else {
      std::ranges::move(readFolder(argument, ""), std::back_inserter(seeds));
    }
  }
  if (std::ranges::count_if(seeds, [](const NamedText& file) { return accepts(file.text); }) == 0) {
    throw std::logic_error("the target takes none of its seeds");
  }
  Mutator mutator(seeds, seed);
  uint64_t accepted = 0;
  for (uint64_t i = 0; i < runs; ++i) {
    const std::string text = mutator.next();
    try {
      accepted += accepts(text) ? 1 : 0;
    } catch (const std::exception&) {
      fmt::print(stderr, "run {} fails on this input:\n{}\n", i, text);
      throw;
    }
  }
  fmt::print("{} edits of {} seeds: {} taken, the others refused\n", runs, seeds.size(), accepted);
  return 0;
}

}  // namespace
}  // namespace lanesmith::fuzz

int main(int argc, char** argv) {
  try {
    return lanesmith::fuzz::run(std::span(argv, static_cast<size_t>(argc)).subspan(1));
  } catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
  }
}
