// The contents of an assignment file: one problem, or several under `problems`.

#ifndef ATWOOD_CORE_GRADING_ASSIGNMENT_SHEET_H_
#define ATWOOD_CORE_GRADING_ASSIGNMENT_SHEET_H_

#include <map>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "core/grading/assignment/assignment.h"

namespace atwood {

inline constexpr int kMaxProblems = 64;
inline constexpr int kMaxSheetParts = 256;
inline constexpr size_t kMaxFigureBytes = size_t{1} << 20;
// A file counts once for each problem that shows it.
inline constexpr size_t kMaxSheetFigureBytes = size_t{3} << 20;

// The contents of files, by the names that `figure` gives them.
using FigureFiles = std::map<std::string, std::string>;

struct Sheet {
  // Whether the file has `problems`. If not, it is one problem with no name, whose title and
  // description are also the sheet's.
  bool lists_problems() const { return !problems.front().name.empty(); }

  std::string title;
  SourceText description;
  std::vector<Assignment> problems;  // At least one.
};

// A fault gives INVALID_ARGUMENT with a Diagnostic that names `file_name`. It is none if `files`
// lacks a figure, since answers can be graded without one.
absl::StatusOr<Sheet> ReadSheet(absl::string_view text, absl::string_view file_name,
                                const FigureFiles& files = {});

}  // namespace atwood

#endif  // ATWOOD_CORE_GRADING_ASSIGNMENT_SHEET_H_
