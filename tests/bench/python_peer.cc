#include "tests/bench/python_peer.h"

#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <sstream>
#include <stdexcept>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"

namespace atwood {
namespace {

const char* Interpreter() {
  const char* chosen = std::getenv("ATWOOD_BENCH_PYTHON");
  return chosen != nullptr && *chosen != '\0' ? chosen : "python3";
}

}  // namespace

PythonPeer::PythonPeer(std::string module, std::vector<std::string> launcher)
    : module_(std::move(module)), launcher_(std::move(launcher)) {
  if (launcher_.empty()) launcher_.emplace_back(Interpreter());
}

PythonPeer::~PythonPeer() {
  if (socket_ >= 0) close(socket_);  // It ends with its input.
  if (pid_ > 0) waitpid(pid_, nullptr, 0);
}

void PythonPeer::Start() {
  // Unlike a pipe, a socket can be written to without a signal if the peer has died.
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
    throw std::runtime_error("cannot make a pair of sockets");
  }
  socket_ = ends[0];
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  std::vector<const char*> command;
  command.reserve(launcher_.size());
  for (const std::string& word : launcher_) command.push_back(word.c_str());
  command.insert(command.end(), {"-B", ATWOOD_PEER_SCRIPT, module_.c_str(), nullptr});
  const int failure = posix_spawnp(&pid_, command[0], &actions, nullptr,
                                   const_cast<char* const*>(command.data()), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  if (failure != 0) {
    throw std::runtime_error(absl::StrCat("cannot run ", command[0],
                                          "; set ATWOOD_BENCH_PYTHON to a Python interpreter"));
  }
  const std::string greeting = ReadLine();
  if (absl::string_view rest = greeting; absl::ConsumePrefix(&rest, "ready ")) {
    version_ = std::string(rest);
  } else if (!greeting.starts_with("missing ")) {
    throw std::runtime_error(absl::StrCat(module_, " said: ", greeting));
  }
}

std::string PythonPeer::ReadLine() const {
  std::string line;
  for (char next = 0; read(socket_, &next, 1) == 1; line += next) {
    if (next == '\n') return line;
  }
  throw std::runtime_error("the process that runs " + module_ + " has ended");
}

Timing PythonPeer::Ask(const std::string& job) const {
  const std::string line = job + "\n";
  if (send(socket_, line.data(), line.size(), MSG_NOSIGNAL) != std::ssize(line)) {
    throw std::runtime_error("cannot send a job to " + module_);
  }
  const std::string answer = ReadLine();
  Timing timing;
  if (double error = 0; std::istringstream(answer) >> timing.seconds >> error) {
    timing.energy_error = error;
    return timing;
  }
  throw std::runtime_error(absl::StrCat(module_, " answered: ", answer));
}

Contestant PythonPeer::Enter(Contestant entry, const std::string& job, double scale) {
  if (socket_ < 0) Start();
  entry.name = absl::StrCat(module_, version_ ? " " + *version_ : "", ", ", entry.name);
  if (!version_) {
    entry.absence = absl::StrCat(launcher_.back(), " does not have it");
    return entry;
  }
  entry.run = [this, job, scale] {
    Timing timing = Ask(job);
    timing.seconds *= scale;
    return timing;
  };
  return entry;
}

}  // namespace atwood
