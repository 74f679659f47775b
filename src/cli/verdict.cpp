#include "cli/verdict.h"

#include <nlohmann/json.hpp>

namespace lanesmith::cli {

using Json = nlohmann::ordered_json;

Json toJson(const prove::Verdict& verdict) {
  Json json{{"verdict", verdict.name()}, {"assumptions", verdict.assumptions}};
  json["requires"] = verdict.narrowing.required;
  if (!verdict.narrowing.example.empty()) json["example"] = verdict.narrowing.example;
  json["excluded"] = verdict.narrowing.excluded;
  if (const auto* equivalent = std::get_if<prove::Equivalent>(&verdict.outcome)) {
    json["domain"] = equivalent->domain;
    json["lane_classes"] = equivalent->laneClasses;
    json["solver_queries"] = equivalent->queries;
    json["remarks"] = equivalent->remarks;
  }
  if (const auto* unknown = std::get_if<prove::Unknown>(&verdict.outcome)) json["reason"] = unknown->reason;
  if (const prove::Counterexample* witness = verdict.witness()) {
    Json scalars = Json::object();
    for (const auto& [name, value] : witness->scalars) scalars[name] = Json::parse(value);
    json["counterexample"] = {{"argument", witness->argument},
                              {"element", witness->element},
                              {"args", scalars},
                              {"message", witness->message}};
  }
  if (const auto* faulty = std::get_if<prove::Faulty>(&verdict.outcome)) {
    json["counterexample"]["fault"] = {{"side", faulty->side == prove::Side::Source ? "source" : "target"},
                                       {"kind", nameOf(faulty->fault.kind)},
                                       {"location", faulty->fault.where.str()}};
  }
  return json;
}

Exit exitOf(const prove::Verdict& verdict) {
  return verdict.proved() ? Exit::Done : verdict.witness() != nullptr ? Exit::Failed : Exit::Unknown;
}

}  // namespace lanesmith::cli
