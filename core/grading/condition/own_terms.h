// Tells a student's own names, labels and numerical values from the comparisons of a condition.

#ifndef ATWOOD_CORE_GRADING_CONDITION_OWN_TERMS_H_
#define ATWOOD_CORE_GRADING_CONDITION_OWN_TERMS_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/grading/symbolic/reading/compound_answer.h"

namespace atwood::condition_internal {

inline bool Compares(const Token& token) { return token.Relates() || token.Is("≠"); }

// As in `a < b = c`. There is one sign fewer than there are members.
struct Chain {
  std::vector<CompoundText::Range> members;
  std::vector<std::string> signs;
};

Chain ChainOf(const CompoundText& text, CompoundText::Range range);

class OwnTerms {
 public:
  OwnTerms(const CompoundText& text, const AnswerReader& reader) : text_(text), reader_(reader) {}

  // Says which of `pieces` are definitions, and keeps those. An equation defines the one name in
  // it that is new, so a second one for that name is a comparison.
  std::vector<bool> TakeDefinitions(const std::vector<CompoundText::Range>& pieces);
  // Takes out the label of `h > h_min = 5R/2`, and the value of `h > 5R/2 = 1.25 m`.
  void Shorten(Chain& chain);
  // Hands over the definitions. Those such as `w^2 = k/m` are put after each of `formulas`.
  absl::Status Finish(std::vector<SourceText>& formulas, std::vector<SourceText>& definitions) &&;

 private:
  bool IsNew(const Token& token) const;
  bool IsValue(CompoundText::Range range, bool after_inequality) const;

  const CompoundText& text_;
  const AnswerReader& reader_;
  std::vector<std::string> defined_;
  std::vector<SourceText> definitions_;
  std::string implicit_;
};

}  // namespace atwood::condition_internal

#endif  // ATWOOD_CORE_GRADING_CONDITION_OWN_TERMS_H_
