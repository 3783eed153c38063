#include <csignal>
#include <iostream>

#include "commands/commands.hpp"

int main(int argc, char** argv) {
  // Past the limit on a file's size, a write should fail as on a full disk, and not kill.
  std::signal(SIGXFSZ, SIG_IGN);
  const int code = app::run_command_line(argc, argv);
  if (std::cout.flush()) return code;
  std::cerr << "tandem: cannot write all results to stdout: it is full or closed\n";
  return code == 0 ? 1 : code;
}
