// Files for tests. Throughout the harness a failure to set things up throws, which fails the test.

#ifndef ATWOOD_TESTS_HARNESS_FILES_H_
#define ATWOOD_TESTS_HARNESS_FILES_H_

#include <map>
#include <string>
#include <vector>

namespace atwood::harness {

std::string ReadFile(const std::string& path);

// Without their line ends.
std::vector<std::string> Lines(const std::string& text);

// A line of names and then lines of numbers.
struct Csv {
  static Csv Parse(const std::string& text);

  std::vector<std::string> names;
  std::map<std::string, std::vector<double>> columns;
};

// Removed, with all that is in it, on destruction. Its path is short enough for a socket.
class ScratchDirectory {
 public:
  ScratchDirectory();
  ScratchDirectory(const ScratchDirectory&) = delete;
  ScratchDirectory& operator=(const ScratchDirectory&) = delete;
  ~ScratchDirectory();

  const std::string& path() const { return path_; }
  bool empty() const;
  // Returns the file's path.
  std::string Write(const std::string& name, const std::string& contents) const;

 private:
  std::string path_ = "/tmp/atwood-test-XXXXXX";
};

}  // namespace atwood::harness

#endif  // ATWOOD_TESTS_HARNESS_FILES_H_
