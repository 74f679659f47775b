lanesmith_test(numeric DEPENDS numeric LINKS TBB::tbb)
# The reference sees millions of inputs.
set_source_files_properties(reference.cpp PROPERTIES COMPILE_OPTIONS -O2 SKIP_PRECOMPILE_HEADERS ON)
