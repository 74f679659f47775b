lanesmith_library(rules DEPENDS cost prove front emit LINKS TBB::tbb nlohmann_json::nlohmann_json)
lanesmith_embed(lanesmith_rules catalog "${PROJECT_SOURCE_DIR}/search")
lanesmith_embed(lanesmith_rules ruleHeader "${PROJECT_SOURCE_DIR}/src"
  "rules/header/*" "ir/op_kind.h" "support/linear_form.h")
lanesmith_embed(lanesmith_rules ruleTables "${PROJECT_SOURCE_DIR}/rules" "*.json")
