#include "cli/run_outputs.h"

#include <algorithm>

#include <fmt/format.h>

#include "cli/arguments.h"
#include "cli/inputs.h"
#include "exec/naming.h"
#include "numeric/values.h"
#include "support/bytes.h"

namespace lanesmith::cli {
namespace {

constexpr int64_t kPreviewItems = 8;

Output argumentOutput(const ir::Function& function, int position) {
  return {Output::Source::Argument, position, exec::nameOf(function, position),
          function.argumentType(position)};
}

Output resultOutput(const ir::Function& function, int position) {
  return {Output::Source::Result, position, fmt::format("result{}", position),
          function.resultTypes.at(position)};
}

/// The array that filled an argument, if a .npy file did.
std::optional<NpyArray> givenArray(const Invocation& invocation, const ir::Function& function, int position) {
  for (const std::string& text : invocation.all("--arg")) {
    const Assignment given = splitAssignment("--arg", text);
    if (findArgument(function, given.name) != position || !given.value.ends_with(".npy")) continue;
    return parseNpy(readNamed(given.value.substr(1)));
  }
  return std::nullopt;
}

}  // namespace

std::vector<uint8_t> Output::bytes(const exec::RunResult& run) const {
  if (source == Source::UnifiedBuffer) return run.unifiedBuffer;
  const exec::Datum& datum = (source == Source::Argument ? run.arguments : run.results).at(position);
  if (!isScalar(type)) return datum.bytes;
  std::vector<uint8_t> scalar;
  appendBytes(scalar, datum.scalar, ir::bytes(type.element));
  return scalar;
}

Listing Output::list(const exec::RunResult& run, bool whole) const {
  const ir::Element element = itemOf(type);
  const NpyArray array = NpyArray::of(element, bytes(run));
  Listing listing{name, std::string(spelling(element)), array.shape[0]};
  for (int64_t i = 0; i < (whole ? listing.count : std::min(listing.count, kPreviewItems)); ++i)
    listing.values.push_back(
        numeric::formatValue(element, valueAt(array.bytes, i * array.itemBytes, array.itemBytes)));
  return listing;
}

Output findOutput(const ir::Function& function, const std::string& name) {
  if (!lookUpArgument(function, name)) {
    if (name == "ub") return {Output::Source::UnifiedBuffer, 0, name, ir::Type::pointer(ir::Element::U8)};
    for (int i = 0; i < std::ssize(function.resultTypes); ++i) {
      if (Output result = resultOutput(function, i); result.name == name) return result;
    }
  }
  return argumentOutput(function, findArgument(function, name));
}

std::vector<Output> changedOutputs(const ir::Function& function, const std::vector<exec::Datum>& before,
                                   const exec::RunResult& run) {
  std::vector<Output> outputs;
  for (int i = 0; i < std::ssize(before); ++i) {
    if (isPointer(function.argumentType(i)) && run.arguments.at(i).bytes != before.at(i).bytes) {
      outputs.push_back(argumentOutput(function, i));
    }
  }
  for (int i = 0; i < std::ssize(function.resultTypes); ++i) outputs.push_back(resultOutput(function, i));
  return outputs;
}

void Save::write(const exec::RunResult& run) const {
  std::vector<uint8_t> bytes = output.bytes(run);
  if (!path.ends_with(".npy")) {
    writeFile(path, std::string(bytes.begin(), bytes.end()));
  } else if (model && model->bytes.size() == bytes.size()) {
    writeFile(path, printNpy({model->kind, model->itemBytes, model->shape, std::move(bytes)}));
  } else {
    writeFile(path, printNpy(NpyArray::of(itemOf(output.type), std::move(bytes))));
  }
}

std::vector<Save> savesOf(const Invocation& invocation, const ir::Function& function) {
  std::vector<Save> saves;
  for (const std::string& text : invocation.all("--save")) {
    const Assignment given = splitAssignment("--save", text);
    Save& save = saves.emplace_back(Save{findOutput(function, given.name), given.value});
    if (save.output.source == Output::Source::Argument && save.path.ends_with(".npy")) {
      save.model = givenArray(invocation, function, save.output.position);
    }
  }
  return saves;
}

}  // namespace lanesmith::cli
