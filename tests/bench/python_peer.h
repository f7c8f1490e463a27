// A peer that runs in Python, in a process that lasts so that it imports and compiles only once.

#ifndef ATWOOD_TESTS_BENCH_PYTHON_PEER_H_
#define ATWOOD_TESTS_BENCH_PYTHON_PEER_H_

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

#include "tests/bench/contest.h"

namespace atwood {

// The interpreter is ATWOOD_BENCH_PYTHON, or else python3. It starts when it is first needed. A
// peer that is not installed is skipped; any other failure throws.
class PythonPeer {
 public:
  // `module` has its jobs in peers/MODULE_jobs.py. `launcher`, if given, is the command that
  // starts Python instead.
  explicit PythonPeer(std::string module, std::vector<std::string> launcher = {});
  PythonPeer(const PythonPeer&) = delete;
  PythonPeer& operator=(const PythonPeer&) = delete;
  ~PythonPeer();

  // Completes `entry`, whose name is to follow the peer's own, with `job`: a function's name and
  // its numbers. The job's time is multiplied by `scale`.
  Contestant Enter(Contestant entry, const std::string& job, double scale = 1);

 private:
  void Start();
  std::string ReadLine() const;
  Timing Ask(const std::string& job) const;

  const std::string module_;
  std::vector<std::string> launcher_;
  pid_t pid_ = 0;
  int socket_ = -1;
  std::optional<std::string> version_;  // Unset if it is not installed.
};

}  // namespace atwood

#endif  // ATWOOD_TESTS_BENCH_PYTHON_PEER_H_
