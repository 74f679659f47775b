lanesmith_library(support LINKS nlohmann_json::nlohmann_json)
lanesmith_embed(lanesmith_support specs "${PROJECT_SOURCE_DIR}/specs")
set_source_files_properties(version.cpp PROPERTIES
  COMPILE_DEFINITIONS "LANESMITH_VERSION=\"${PROJECT_VERSION}\"" SKIP_PRECOMPILE_HEADERS ON)
