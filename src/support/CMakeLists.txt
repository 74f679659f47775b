lanesmith_library(support)
lanesmith_embed(lanesmith_support specs "${PROJECT_SOURCE_DIR}/specs")
