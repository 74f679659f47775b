lanesmith_library(support LINKS nlohmann_json::nlohmann_json)
lanesmith_embed(lanesmith_support specs "${PROJECT_SOURCE_DIR}/specs")
