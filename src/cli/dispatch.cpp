// Runs a command, and turns each way in which it can fail into a message and an exit code.
#include <algorithm>
#include <csignal>
#include <cstdio>
#include <optional>

#include <fmt/format.h>
#include <oneapi/tbb/global_control.h>

#include "cli/output.h"
#include "cli/parse.h"
#include "cli/progress.h"
#include "cli/watchdog.h"
#include "front/cce/intrinsics.h"

namespace lanesmith::cli {
namespace {

Exit execute(std::span<const char* const> words) {
  const std::vector<Command> commands = allCommands();
  const std::optional<Request> request = parseCommandLine(commands, words);
  if (!request) return Exit::Done;
  const Invocation& invocation = request->invocation;
  const Watchdog watchdog(invocation.deadline, invocation.json());
  std::optional<tbb::global_control> threads;
  if (invocation.has("--jobs")) {
    threads.emplace(tbb::global_control::max_allowed_parallelism, invocation.integer("--jobs", 1, 1, 4096));
  }
  if (invocation.has("--specs")) front::cce::useIntrinsicsOf(invocation.text("--specs"));
  return request->command->run(invocation);
}

/// Unlike `fmt::print`, this does not throw if standard error is closed.
void complain(const std::string& message) {
  showProgress("");
  std::fputs((message + '\n').c_str(), stderr);
}

Exit fail(const Error& error, bool json) {
  complain(error.what());
  if (json) printJsonError(error);
  return Exit::BadInput;
}

Exit executeGuarded(std::span<const char* const> words) {
  // A usage error comes before the options are known.
  const bool json = std::ranges::find(words, std::string_view("--json")) != words.end();
  try {
    return execute(words);
  } catch (const Error& error) {
    return fail(error, json);
  } catch (const OutOfTime& error) {
    complain(fmt::format("lanesmith: {}", error.what()));
    if (json) printJsonUnknown(error.what());
    return Exit::Unknown;
  } catch (const std::bad_alloc&) {
    return fail(Error("out of memory"), json);
  } catch (const std::system_error& error) {
    return std::ferror(stdout) != 0 ? Exit::BadInput : fail(Error(error.what()), json);
  } catch (const std::exception& error) {
    return fail(Error(fmt::format("internal error: {}; please report it, with the input", error.what())),
                json);
  }
}

}  // namespace

int dispatch(int argc, const char* const* argv) {
  // A closed pipe or a file-size limit then shows as a failed write, which can be reported and cleaned up.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  Exit exit = executeGuarded({argv, static_cast<size_t>(argc)});
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
    exit = fail(Error("cannot write to standard output: it is closed or full"), /*json=*/false);
  }
  return static_cast<int>(exit);
}

}  // namespace lanesmith::cli
