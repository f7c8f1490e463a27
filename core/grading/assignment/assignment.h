// One problem of an assignment file. Reading it checks its keys and names; its formulas stay as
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
inline constexpr int kMaxParts = 64;    // Of one problem.
inline constexpr int kMaxOptions = 26;  // One for each letter.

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
  std::optional<SourceText> table;  // Of a fit, whose `answer` then has only the values.
};

// One of the `options` of a choice.
struct ChoiceOption {
  SourceText key;
  SourceText text;               // Markdown.
  std::vector<SourceText> when;  // If there are any, it is right where all of them hold.
  bool listed = false;           // It is right because `answer` names it.
  std::string feedback;          // For a student who picks it wrongly.
};

// What a formula may differ from its key by.
enum class UpTo { kNothing, kConstant, kFactor };

// Only the keys that go with its kind are set, and those that the kind needs always are.
struct Part {
  std::string name;  // In a sheet, with its problem's: "cylinder.speed".
  SourceText key;
  PartKind kind = PartKind::kFormula;
  std::string title;
  SourceText ask;  // Markdown.
  double points = 1;
  double partial = 0.5;
  int attempts = 0;  // That a course allows. If it is 0, the course's own limit holds.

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
  std::vector<std::string> variables;  // The parameters that a free constant may not depend on.
  std::vector<WrittenValue> order;     // Each name as written, with its highest power.
  std::optional<SourceText> mode;

  // For numbers and tables.
  double tolerance = 0.01;
  bool has_tolerance = false;  // The file gives it.
  std::optional<SourceText> absolute, at, unit, until, figures, uncertainty;
  std::vector<SourceText> columns, angles;

  // For a choice.
  std::vector<ChoiceOption> options;
  std::optional<bool> several;

  // For a fit, named as the model spells them: what the student finds by the fit and states, what
  // else it finds, and what the student measures in another way.
  std::vector<WrittenValue> free, also_free, measured;
};

// A problem's `figure`.
struct FigureSource {
  bool is_drawing() const { return name.text == "drawing"; }
  bool is_file() const { return !is_drawing() && name.text != "svg"; }
  // Checks `bytes` and makes them the content.
  absl::Status SetImage(absl::string_view bytes);

  SourceText name;  // "drawing", "svg" for one written in place, or a relative path that ends in
                    // .png or .svg.
  std::string alt;  // Never empty for a file.
  // As ReadImage gives them. The content is unset if its file did not come with the sheet.
  std::optional<std::string> content;
  std::string media_type;
  // For a drawing: the values to draw it at, and the only names to label.
  std::vector<WrittenValue> at;
  std::optional<std::vector<WrittenValue>> labels;
};

struct Assignment {
  bool Hides(absl::string_view name) const;

  // If not, the model has only parameters and definitions.
  bool has_motion() const { return !model.coordinates.empty(); }
  // `own` as the whole sheet knows it: "cylinder.speed".
  std::string Qualified(absl::string_view own) const;

  std::string file_name;
  std::string name;  // Under `problems`; empty if the file is this one problem.
  std::string title;
  SourceText description, solution;  // Markdown, or empty.
  std::optional<FigureSource> figure;
  Model model;
  std::string catalog_name;  // Empty if the model is written out in place.
  std::string seed;
  std::vector<Variation> vary;
  std::vector<std::string> hide;  // Parameters, coordinates and rates, as the model spells them.
  std::vector<Part> parts;
};

// The first problem of what ReadSheet gives.
absl::StatusOr<Assignment> ReadAssignment(absl::string_view text, absl::string_view file_name);

// `status` with its Diagnostic moved to `place`. Any other status is returned as it is.
absl::Status PlacedAt(const Place& place, const absl::Status& status);

}  // namespace atwood

#endif  // ATWOOD_CORE_GRADING_ASSIGNMENT_ASSIGNMENT_H_
