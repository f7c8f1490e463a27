// The contents of an assignment file. Reading one checks its keys and names; its formulas stay as
// text until Grader::Make reads them.

#ifndef ATWOOD_CORE_GRADING_ASSIGNMENT_ASSIGNMENT_H_
#define ATWOOD_CORE_GRADING_ASSIGNMENT_ASSIGNMENT_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "core/grading/assignment/part_kind.h"
#include "core/grading/assignment/verdict.h"
#include "core/model/model.h"

namespace atwood {

inline constexpr int kMaxAssignmentBytes = 256 * 1024;
inline constexpr int kMaxParts = 64;

// One entry of `vary`.
struct Variation {
  std::string name;  // Of a parameter, a coordinate or a rate, as the model spells it.
  SourceText key;
  SourceText from, to;
  std::optional<SourceText> step;
};

// An answer, and the verdict that the instructor expects for it at the model's own values.
struct SampleAnswer {
  SourceText answer;
  std::optional<SourceText> lagrangian;  // The student's own, for follow-through.
  Verdict verdict = Verdict::kCorrect;
};

// What a formula may differ from its key by.
enum class UpTo { kNothing, kConstant, kFactor };

// Only the keys that go with its kind are set, and those that the kind needs always are.
struct Part {
  std::string name;
  SourceText key;
  PartKind kind = PartKind::kFormula;
  std::string title;
  std::string ask;
  double points = 1;
  double partial = 0.5;

  std::vector<WrittenValue> given;  // Named as the model spells them.
  std::vector<WrittenValue> about;
  std::optional<SourceText> answer;
  // In place of `answer`, where the file gives a list: a vector, or the right options of a choice.
  std::vector<SourceText> answers;
  std::vector<SampleAnswer> samples;

  // For symbolic answers. The assignment's own `assume` and `show` are included.
  std::vector<SourceText> assume;
  std::vector<std::string> show;
  std::optional<std::vector<SourceText>> allowed;  // The key `using`.
  bool over_motion = false;
  bool multipliers = false;
  std::string follow_through;  // The name of a `lagrangian` part, or empty.
  std::vector<SourceText> besides;
  bool hamilton_form = false;
  std::optional<SourceText> satisfies;  // In place of `answer`.
  UpTo up_to = UpTo::kNothing;
  std::vector<WrittenValue> order;  // Each name as written, with its highest power.
  std::optional<SourceText> mode;

  // For numbers and tables.
  double tolerance = 0.01;
  std::optional<SourceText> absolute, at, unit, until, figures, uncertainty;
  std::vector<SourceText> columns, angles;
};

struct Assignment {
  bool Hides(absl::string_view name) const;

  std::string file_name;
  std::string title;
  std::string description;
  Model model;
  std::string catalog_name;  // Empty if the model is written out in place.
  std::string seed;
  std::vector<Variation> vary;
  std::vector<std::string> hide;  // Parameters, coordinates and rates, as the model spells them.
  std::vector<Part> parts;
};

// A fault gives INVALID_ARGUMENT with a Diagnostic that names `file_name`.
absl::StatusOr<Assignment> ReadAssignment(absl::string_view text, absl::string_view file_name);

// `status` with its Diagnostic moved to `place`. Any other status is returned as it is.
absl::Status PlacedAt(const Place& place, const absl::Status& status);

}  // namespace atwood

#endif  // ATWOOD_CORE_GRADING_ASSIGNMENT_ASSIGNMENT_H_
