#include "driver/scan/children.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cmath>
#include <csignal>
#include <cstring>
#include <fstream>
#include <list>
#include <vector>

#include <fmt/format.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/error.h"

namespace lanesmith::driver {
namespace {

constexpr int kPollMilliseconds = 100;
/// A child that holds more is stopped. A limit on its address space would also count what it only reserves.
constexpr int64_t kMostResidentBytes = int64_t{1} << 30;

struct Child {
  size_t job = 0;
  pid_t process = 0;
  int pipe = -1;
  std::string unread;
  bool isTooLarge = false;
};

[[noreturn]] void work(const ChildJobs& jobs, size_t job, int pipe) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const rlimit noCore{0, 0};
  setrlimit(RLIMIT_CORE, &noCore);
  rlimit time{};
  getrlimit(RLIMIT_CPU, &time);
  time.rlim_cur = std::min(time.rlim_max, static_cast<rlim_t>(std::ceil(jobs.processorSeconds)));
  setrlimit(RLIMIT_CPU, &time);
  FILE* stream = fdopen(pipe, "w");
  try {
    jobs.run(job, [&](const std::string& line) {
      fmt::print(stream, "{}\n", line);
      std::fflush(stream);
    });
  } catch (const std::exception& error) {
    // What follows the last line is why the job failed.
    std::string why = error.what();
    std::fputs(why.substr(0, why.find('\n')).c_str(), stream);
    std::fflush(stream);
  }
  _exit(0);
}

Child start(const ChildJobs& jobs, size_t job) {
  std::array<int, 2> ends{};
  const pid_t process = pipe(ends.data()) == 0 ? fork() : -1;
  if (process < 0) throw Error(fmt::format("cannot start a process: {}", std::strerror(errno)));
  close(ends[process == 0 ? 0 : 1]);
  if (process == 0) work(jobs, job, ends[1]);
  return {job, process, ends[0]};
}

/// Returns whether the child may have more to say.
bool listen(const ChildJobs& jobs, Child& child) {
  std::array<char, 1 << 16> buffer{};
  const ssize_t size = read(child.pipe, buffer.data(), buffer.size());
  if (size <= 0) return size < 0 && errno == EINTR;
  child.unread.append(buffer.data(), size);
  for (size_t end = 0; (end = child.unread.find('\n')) != std::string::npos; child.unread.erase(0, end + 1))
    jobs.receive(child.job, child.unread.substr(0, end));
  return true;
}

void stopIfTooLarge(Child& child) {
  int64_t mapped = 0;
  int64_t resident = 0;
  std::ifstream(fmt::format("/proc/{}/statm", child.process)) >> mapped >> resident;
  if (resident * sysconf(_SC_PAGESIZE) <= kMostResidentBytes) return;
  child.isTooLarge = true;
  kill(child.process, SIGKILL);
}

std::string awaitEnd(const Child& child) {
  int status = 0;
  close(child.pipe);
  waitpid(child.process, &status, 0);
  if (!WIFSIGNALED(status)) return WEXITSTATUS(status) == 0 ? child.unread : "internal error";
  if (child.isTooLarge) return "out of memory";
  if (WTERMSIG(status) == SIGXCPU) return kOutOfTime;
  return fmt::format("internal error: {}; please report it, with the input", strsignal(WTERMSIG(status)));
}

}  // namespace

void runInChildren(const ChildJobs& jobs) {
  std::list<Child> running;
  size_t next = 0;
  while ((next < jobs.count || !running.empty()) && !jobs.deadline.passed()) {
    while (next < jobs.count && running.size() < jobs.atOnce) running.push_back(start(jobs, next++));
    std::vector<pollfd> pipes;
    for (const Child& child : running) pipes.push_back({child.pipe, POLLIN, 0});
    poll(pipes.data(), pipes.size(), kPollMilliseconds);
    std::ranges::for_each(running, stopIfTooLarge);
    auto child = running.begin();
    for (const pollfd& pipe : pipes) {
      if (pipe.revents == 0 || listen(jobs, *child)) {
        ++child;
        continue;
      }
      jobs.finish(child->job, awaitEnd(*child));
      child = running.erase(child);
    }
  }
  for (const Child& child : running) {
    kill(child.process, SIGKILL);
    awaitEnd(child);
    jobs.finish(child.job, kOutOfTime);
  }
  for (; next < jobs.count; ++next) jobs.finish(next, kOutOfTime);
}

}  // namespace lanesmith::driver
