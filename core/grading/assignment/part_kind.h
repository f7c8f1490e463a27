// The kinds of part. To add one, give it a name in PartKind and a row in kPartKinds, and teach the
// judge of its AnswerForm to grade it.

#ifndef ATWOOD_CORE_GRADING_ASSIGNMENT_PART_KIND_H_
#define ATWOOD_CORE_GRADING_ASSIGNMENT_PART_KIND_H_

#include "absl/strings/string_view.h"

namespace atwood {

enum class PartKind {
  kLagrangian,
  kEquations,
  kHamiltonian,
  kFormula,
  kInvariant,
  kNumber,
  kTrajectory,
  kChoice,
  kCondition,
  kMode,
  kFit
};

// What a student hands in. Each form has its own judge, in a module of its own.
enum class AnswerForm { kSymbolic, kNumber, kTable, kChoice, kFit };

struct PartKindInfo {
  absl::string_view name;  // As in the file.
  AnswerForm form;
  // Beyond the keys that any part may have. They are separated by spaces.
  absl::string_view required_keys, optional_keys;
};

// In the order of PartKind.
inline constexpr PartKindInfo kPartKinds[] = {
    {"lagrangian", AnswerForm::kSymbolic, "", "using over"},
    {"equations", AnswerForm::kSymbolic, "", "using over multipliers follow_through form"},
    {"hamiltonian", AnswerForm::kSymbolic, "", "using over"},
    {"formula", AnswerForm::kSymbolic, "", "answer satisfies using over at up_to order"},
    {"invariant", AnswerForm::kSymbolic, "", "using over besides"},
    {"number", AnswerForm::kNumber, "answer", "tolerance absolute at unit figures uncertainty"},
    {"trajectory", AnswerForm::kTable, "until columns", "tolerance absolute angles"},
    {"choice", AnswerForm::kChoice, "options", "answer several at"},
    {"condition", AnswerForm::kSymbolic, "answer", "using at"},
    {"mode", AnswerForm::kSymbolic, "about mode", "using"},
    {"fit", AnswerForm::kFit, "free", "also_free measured columns"},
};

constexpr absl::string_view NameOf(PartKind kind) {
  return kPartKinds[static_cast<int>(kind)].name;
}
constexpr AnswerForm FormOf(PartKind kind) { return kPartKinds[static_cast<int>(kind)].form; }

// Whether the right answer depends on a student's own values. A symbolic one holds for all values.
constexpr bool DependsOnVariant(PartKind kind) { return FormOf(kind) != AnswerForm::kSymbolic; }

}  // namespace atwood

#endif  // ATWOOD_CORE_GRADING_ASSIGNMENT_PART_KIND_H_
