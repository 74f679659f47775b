lanesmith_library(rules DEPENDS cost prove front emit LINKS TBB::tbb nlohmann_json::nlohmann_json)
lanesmith_embed(lanesmith_rules catalog "${PROJECT_SOURCE_DIR}/search")
lanesmith_embed(lanesmith_rules ruleHeader "${CMAKE_CURRENT_SOURCE_DIR}/header")
lanesmith_embed(lanesmith_rules ruleTables "${PROJECT_SOURCE_DIR}/rules" "*.json")
