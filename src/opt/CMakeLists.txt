lanesmith_library(opt DEPENDS analysis cost emit numeric prove LINKS TBB::tbb)
lanesmith_embed(lanesmith_opt laneRules "${CMAKE_CURRENT_SOURCE_DIR}/rules")
