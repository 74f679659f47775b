#include "front/cce/parser.h"

#include <filesystem>

#include <dlfcn.h>
#include <fmt/format.h>

namespace lanesmith::front::cce {
namespace {

using Entry = decltype(&lanesmithParseCce);

/// The module is never unloaded: the trees that it makes outlive the call.
Entry loadModule() {
  namespace fs = std::filesystem;
  std::error_code ignored;
  const fs::path binaries = fs::read_symlink("/proc/self/exe", ignored).parent_path();
  // In a build tree, from its tests, and once installed.
  for (const char* folder : {".", "..", LANESMITH_MODULE_FOLDER}) {
    const fs::path path = (binaries / folder / LANESMITH_MODULE_NAME).lexically_normal();
    if (!fs::exists(path, ignored)) continue;
    void* module = dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL);
    void* entry = module == nullptr ? nullptr : dlsym(module, "lanesmithParseCce");
    if (entry == nullptr) throw Error(fmt::format("cannot load the CCE front end: {}", dlerror()));
    return reinterpret_cast<Entry>(entry);
  }
  throw Error(
      fmt::format("reading CCE needs {}, which is not in {}: install Clang 19's development files "
                  "(libclang-cpp19-dev, libclang-19-dev, llvm-19-dev) and build the target lanesmith_clang",
                  LANESMITH_MODULE_NAME, binaries.string()));
}

}  // namespace

ParseReply parse(const ParseRequest& request) {
  static const Entry entry = loadModule();
  ParseReply reply;
  entry(request, reply);
  if (!reply.missingHeader.empty()) {
    throw Error(Location::inFile(request.file.name),
                "Ascend C needs the headers of the C++ standard library, and <" + reply.missingHeader +
                    "> was not found. On Debian, install libstdc++-12-dev");
  }
  return reply;
}

}  // namespace lanesmith::front::cce
