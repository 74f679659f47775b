lanesmith_library(ir DEPENDS support)
lanesmith_embed(lanesmith_ir syntax "${CMAKE_CURRENT_SOURCE_DIR}/syntax")
