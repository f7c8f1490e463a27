// What the benchmark has missed and what it has skipped.

#ifndef ATWOOD_TESTS_BENCH_SCOREBOARD_H_
#define ATWOOD_TESTS_BENCH_SCOREBOARD_H_

#include <string>
#include <vector>

namespace atwood {

// Each is 0 if there is none. To fall short of an aim is no failure.
struct Goal {
  double must_reach = 0;
  double aim = 0;
};

// Each verdict is noted under the present row, and returned as words to print.
class Scoreboard {
 public:
  void BeginRow(const std::string& row) { row_ = row; }

  std::string Judge(const std::string& what, double figure, const Goal& goal);
  std::string Require(const std::string& condition, bool met);
  std::string Skip(const std::string& what, const std::string& reason);

  // Prints all that was missed or skipped, and returns whether nothing was missed.
  bool Conclude() const;

 private:
  std::string row_;
  std::vector<std::string> missed_, skipped_;
};

}  // namespace atwood

#endif  // ATWOOD_TESTS_BENCH_SCOREBOARD_H_
