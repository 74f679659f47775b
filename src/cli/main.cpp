#include "cli/command.h"

int main(int argc, char** argv) { return lanesmith::cli::dispatch(argc, argv); }
