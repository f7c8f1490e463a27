#include "tests/bench/scoreboard.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"

namespace atwood {

std::string Scoreboard::Judge(const std::string& what, double figure, const Goal& goal) {
  std::string words;
  if (goal.must_reach > 0) {
    const bool met = figure >= goal.must_reach;
    absl::StrAppend(&words, "  must reach ", goal.must_reach, met ? ": met" : ": MISSED");
    if (!met) {
      missed_.push_back(
          absl::StrFormat("%s: %s: %.2f, under %g", row_, what, figure, goal.must_reach));
    }
  }
  if (goal.aim > 0) {
    absl::StrAppend(&words, "  aim ", goal.aim, figure >= goal.aim ? ": met" : ": short");
  }
  return words;
}

std::string Scoreboard::Require(const std::string& condition, bool met) {
  if (!met) missed_.push_back(absl::StrCat(row_, ": ", condition));
  return absl::StrCat(condition, met ? ": met" : ": MISSED");
}

std::string Scoreboard::Skip(const std::string& what, const std::string& reason) {
  skipped_.push_back(absl::StrCat(row_, ": ", what));
  return absl::StrCat(what, ": SKIPPED, since ", reason);
}

bool Scoreboard::Conclude() const {
  absl::PrintF("\n");
  for (const std::string& what : skipped_) absl::PrintF("skipped  %s\n", what);
  for (const std::string& what : missed_) absl::PrintF("MISSED   %s\n", what);
  if (missed_.empty()) {
    absl::PrintF("Every requirement %s met.\n", skipped_.empty() ? "is" : "that was measured is");
  }
  return missed_.empty();
}

}  // namespace atwood
