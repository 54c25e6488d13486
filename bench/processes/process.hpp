#pragma once

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <optional>

#include "harness/measure.hpp"

namespace bench {

/// The least time of a command, its output discarded, and the peak memory of its largest process.
/// Empty if it fails.
inline std::optional<Cost> measure_process(std::vector<std::string> command) {
  std::vector<char*> arguments;
  for (std::string& word : command) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  rusage usage{};
  bool failed = false;
  const Cost cost = measure([&] {
    const pid_t child = fork();
    if (child == 0) {
      dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
      execv(arguments[0], arguments.data());
      _exit(127);
    }
    int status = 0;
    failed |= child < 0 || wait4(child, &status, 0, &usage) != child || status != 0;
  });
  if (failed) return std::nullopt;
  return Cost{cost.seconds, static_cast<double>(usage.ru_maxrss) / 1024};
}

}  // namespace bench
