#include "commands/commands.hpp"

int main(int argc, char** argv) { return app::run_command_line(argc, argv); }
