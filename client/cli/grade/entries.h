// Students' answers, from a class's table or a folder, and their grading in batches.

#ifndef ATWOOD_CLIENT_CLI_GRADE_ENTRIES_H_
#define ATWOOD_CLIENT_CLI_GRADE_ENTRIES_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "atwood/v1/grading.pb.h"
#include "client/cli/grade/grading_session.h"

namespace atwood::cli {

// One student's answer to one part.
struct Entry {
  // Whether it has its grade or an error.
  bool settled() const { return grade || !error.ok(); }

  int line = 0;  // In a table of answers.
  std::string student;
  std::string part;
  std::string text;
  std::string path;            // Unless it is empty, the answer is this file.
  std::string fitted_values;   // For a fit, whose text or file is the table.
  bool missing = false;        // Nothing was handed in. Its grade says so.
  bool decimal_comma = false;  // It comes from where a comma marks decimals.

  // At most one is set.
  std::optional<v1::Grade> grade;
  absl::Status error;
  // Why a person should look at `grade`. Usually empty.
  std::string review;
};

// The part of that name, or null.
const v1::ProblemPart* FindPart(const v1::Problem& problem, const std::string& name);

// Whether an answer to `part` is a table, or has one.
bool TakesTable(const v1::ProblemPart& part);

// Whether the right answer to `part` differs from one student to the next.
bool DependsOnStudent(const v1::Problem& problem, const v1::ProblemPart& part);

// Whether some part has options, which each student sees in an order of their own.
bool HasChoice(const v1::Problem& problem);

// VERDICT_INVALID, for what never reaches the server.
v1::Grade InvalidGrade(const std::string& feedback, double max_points);

// Reads the entry's file, if it has one. Gives nothing for an answer that is too large to send.
absl::StatusOr<std::optional<v1::Answer>> LoadAnswer(const Entry& entry);
inline constexpr char kTooLarge[] = "The answer is larger than the limit of 20 MiB.";

// Settles every entry, in as many requests as it takes. Equations follow through from the same
// student's Lagrangian: that on the same line, else the last before, else the first after. After a
// failure, the entries that are settled are good.
absl::Status GradeEntries(const GradingSession& grading, const v1::Problem& problem,
                          std::vector<Entry>& entries);

}  // namespace atwood::cli

#endif  // ATWOOD_CLIENT_CLI_GRADE_ENTRIES_H_
