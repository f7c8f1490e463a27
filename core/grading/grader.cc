#include "core/grading/grader.h"

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "core/formula/parse/parser.h"
#include "core/grading/assignment/variant.h"
#include "core/grading/choice/option_names.h"
#include "core/grading/disclosure.h"
#include "core/grading/presentation/presentation.h"
#include "core/grading/vector/vector_judge.h"
#include "core/model/dimension_check.h"
#include "core/model/reader/model_reader.h"
#include "core/yaml/open_quotes.h"

namespace atwood {
namespace {

// Of the model, with its own values and with each end of the ranges.
absl::Status MisreadingOfModel(const Assignment& assignment) {
  ATWOOD_RETURN_IF_ERROR(CheckMeaning(assignment.model));
  for (const auto end : {&Variation::from, &Variation::to}) {
    std::vector<WrittenValue> ends;
    ends.reserve(assignment.vary.size());
    for (const Variation& each : assignment.vary) ends.push_back({each.name, each.key, each.*end});
    if (!ends.empty()) ATWOOD_RETURN_IF_ERROR(CheckReadings(assignment.model, ends));
  }
  return absl::OkStatus();
}

// Of the file that `problem` is in.
absl::Status MisreadingOfQuotes(const Assignment& problem) {
  const SourceFile& file = *problem.parts.front().key.file;
  ATWOOD_ASSIGN_OR_RETURN(const YamlNode root, ReadYaml(file.text, file.name));
  return CheckQuotes(root);
}

// The sums in a part's key say more about the dimensions of the values.
absl::Status MisreadingOfPart(const Part& part, const Setup& setup) {
  std::vector<WrittenValue> values = part.given;
  values.insert(values.end(), part.about.begin(), part.about.end());
  const bool has_key = part.answer && part.kind != PartKind::kChoice;
  if (values.empty() && !has_key) return absl::OkStatus();
  Model model = setup.model;
  Scope scope = setup.scope;
  const Expr key =
      has_key ? ParseFormula(*part.answer, {"`answer`"}, scope, model.graph).value_or(Expr{})
              : Expr{};
  return CheckReadings(model, values, {key});
}

MadeJudge NewJudge(const Assignment& assignment, const Part& part, Setup setup) {
  if (part.kind == PartKind::kCondition)
    return NewConditionJudge(assignment, part, std::move(setup));
  if (part.kind == PartKind::kMode) return NewModeJudge(assignment, part, std::move(setup));
  const bool may_be_vector = part.kind == PartKind::kFormula || part.kind == PartKind::kNumber;
  if (may_be_vector && !part.answers.empty()) return NewVectorJudge(assignment, part, setup);
  // In the order of AnswerForm.
  constexpr std::array kMakers = {&NewSymbolicJudge, &NewNumberJudge, &NewTrajectoryJudge,
                                  &NewChoiceJudge, &NewFitJudge};
  return kMakers[static_cast<int>(FormOf(part.kind))](assignment, part, std::move(setup));
}

absl::Status CheckFigureCame(const Assignment& problem) {
  const std::optional<FigureSource>& figure = problem.figure;
  if (!figure || figure->is_drawing() || figure->content) return absl::OkStatus();
  return BadInput(figure->name.PlaceAt(),
                  "the figure " + Quoted(figure->name.text) + " did not come with the sheet",
                  "put the file beside the sheet, or send it in `assignment.files`");
}

// `order` is as in Answer::option_order.
void LabelOptions(const Part& part, const std::vector<int>& order, Problem::Question& question) {
  const std::vector<Problem::Option> as_written = std::exchange(question.options, {});
  const std::vector<std::string> labels = OptionLabels(part);
  for (size_t place = 0; place < labels.size(); ++place) {
    question.options.push_back(
        {labels[place], as_written[order.empty() ? place : order[place]].prose});
  }
}

}  // namespace

absl::StatusOr<std::shared_ptr<const Grader>> Grader::Make(absl::string_view text,
                                                           absl::string_view file_name,
                                                           absl::string_view draw_secret,
                                                           const FigureFiles& files) {
  ATWOOD_ASSIGN_OR_RETURN(Sheet sheet, ReadSheet(text, file_name, files));
  std::shared_ptr<Grader> grader(new Grader(std::move(sheet), draw_secret));
  for (int problem = 0; problem < std::ssize(grader->sheet_.problems); ++problem) {
    ATWOOD_RETURN_IF_ERROR(grader->AddJudges(problem));
  }
  // Each refers to the list of judges, so that must be complete first.
  absl::Span<const std::unique_ptr<const Judge>> judges = grader->judges_;
  for (const Assignment& problem : grader->sheet_.problems) {
    grader->disclosures_.push_back(std::make_unique<grading_internal::Disclosure>(
        problem, judges.first(problem.parts.size())));
    judges.remove_prefix(problem.parts.size());
  }
  return grader;
}

absl::Status Grader::AddJudges(int problem) {
  const Assignment& assignment = sheet_.problems[problem];
  ATWOOD_RETURN_IF_ERROR(DrawVariant(assignment, "").status());
  absl::Status of_model = problem == 0 ? MisreadingOfQuotes(assignment) : absl::OkStatus();
  of_model.Update(MisreadingOfModel(assignment));
  for (int i = 0; i < std::ssize(assignment.parts); ++i) {
    const Part& part = assignment.parts[i];
    absl::StatusOr<Setup> setup = MakeSetup(assignment, part);
    const absl::Status misreading =
        of_model.ok() && setup.ok() ? MisreadingOfPart(part, *setup) : of_model;
    MadeJudge judge = setup.ok() ? NewJudge(assignment, part, *std::move(setup)) : setup.status();
    // A misreading is the likely cause of any other fault.
    if (!judge.ok()) return misreading.ok() ? judge.status() : misreading;
    places_.push_back({problem, i});
    judges_.push_back(*std::move(judge));
    misreadings_.push_back(misreading);
  }
  return absl::OkStatus();
}

Grader::Grader(Sheet sheet, absl::string_view draw_secret)
    : sheet_(std::move(sheet)), draw_secret_(draw_secret) {}

Grader::~Grader() = default;

absl::Status Grader::misreading() const {
  const auto first = std::ranges::find_if_not(misreadings_, &absl::Status::ok);
  return first == misreadings_.end() ? absl::OkStatus() : *first;
}

absl::StatusOr<int> Grader::FindPart(absl::string_view name) const {
  for (int i = 0; i < part_count(); ++i) {
    if (part(i).name == name) return i;
  }
  std::vector<std::string> names, in_problems;
  for (int i = 0; i < part_count(); ++i) {
    names.push_back(part(i).name);
    if (names.back() == problem_of(i).Qualified(name)) in_problems.push_back(names.back());
  }
  const std::string fix = in_problems.empty()
                              ? DidYouMean(name, names)
                              : "name its problem too, as in " + Quoted(in_problems.front());
  return BadInput({}, name.empty() ? "no part is named" : "unknown part " + Quoted(name),
                  fix.empty() ? "the assignment has " + QuotedList(names) : fix);
}

absl::StatusOr<Problem> Grader::Pose(absl::string_view student, Solutions solutions) const {
  if (!sheet_.lists_problems()) return PoseProblem(0, student, solutions);
  Problem whole{.title = sheet_.title, .description = sheet_.description.text};
  PresentPreamble(sheet_.description, whole);
  for (int i = 0; i < std::ssize(sheet_.problems); ++i) {
    ATWOOD_ASSIGN_OR_RETURN(Problem problem, PoseProblem(i, student, solutions));
    whole.varies = whole.varies || problem.varies;
    whole.parts.insert(whole.parts.end(), problem.parts.begin(), problem.parts.end());
    whole.problems.push_back(std::move(problem));
  }
  return whole;
}

absl::StatusOr<Problem> Grader::PoseProblem(int problem, absl::string_view student,
                                            Solutions solutions,
                                            std::vector<Diagnostic>* faults) const {
  const Assignment& assignment = sheet_.problems[problem];
  ATWOOD_RETURN_IF_ERROR(CheckFigureCame(assignment));
  ATWOOD_ASSIGN_OR_RETURN(const std::vector<Setting> variant,
                          DrawVariant(assignment, student, draw_secret_));
  ATWOOD_ASSIGN_OR_RETURN(Problem posed, disclosures_[problem]->Pose(variant));
  posed.solution = {};
  const auto note = [&](const std::vector<Diagnostic>& found) {
    if (faults != nullptr) faults->insert(faults->end(), found.begin(), found.end());
  };
  note(PresentTexts(assignment, posed));
  note(PresentFigure(assignment, variant, posed));
  if (solutions == Solutions::kShown) {
    const auto first = std::ranges::find(places_, problem, &PartPlace::problem) - places_.begin();
    const auto judges = absl::MakeConstSpan(judges_).subspan(first, assignment.parts.size());
    note(PresentSolution(assignment, judges, variant, posed));
  }
  for (size_t i = 0; i < assignment.parts.size(); ++i) {
    const Part& part = assignment.parts[i];
    if (part.kind != PartKind::kChoice) continue;
    ATWOOD_ASSIGN_OR_RETURN(const std::vector<int> order,
                            DrawOptionOrder(assignment, part, student, draw_secret_));
    LabelOptions(part, order, posed.parts[i]);
  }
  return posed;
}

absl::StatusOr<Problem> Grader::PoseValues(int problem, absl::string_view student) const {
  ATWOOD_ASSIGN_OR_RETURN(const std::vector<Setting> variant,
                          DrawVariant(sheet_.problems[problem], student, draw_secret_));
  ATWOOD_ASSIGN_OR_RETURN(Problem posed, disclosures_[problem]->Pose(variant));
  posed.solution = {};
  return posed;
}

absl::StatusOr<Answer> Grader::WithOptions(int part, absl::string_view student,
                                           Answer answer) const {
  const Assignment& assignment = problem_of(part);
  const Part& asked = this->part(part);
  if (asked.kind != PartKind::kChoice) return answer;
  ATWOOD_ASSIGN_OR_RETURN(answer.option_order,
                          DrawOptionOrder(assignment, asked, student, draw_secret_));
  // Posing takes time, and only an answer that quotes a text with the student's values needs it.
  const auto has_values = [](const ChoiceOption& each) {
    return absl::StrContains(each.text.text, "{{");
  };
  if (std::ranges::none_of(asked.options, has_values) || PickedOptions(asked, answer).ok()) {
    return answer;
  }
  absl::StatusOr<Problem> posed = PoseValues(places_[part].problem, student);
  if (!posed.ok()) return answer;
  PresentTexts(assignment, *posed);
  for (const Problem::Option& option : posed->parts[places_[part].part].options) {
    answer.option_texts.push_back(option.prose.text);
  }
  return answer;
}

absl::StatusOr<std::map<std::string, std::string>> Grader::LabelsByKey(
    int part, absl::string_view student) const {
  const Part& asked = this->part(part);
  ATWOOD_ASSIGN_OR_RETURN(const std::vector<int> order,
                          DrawOptionOrder(problem_of(part), asked, student, draw_secret_));
  const std::vector<std::string> labels = OptionLabels(asked);
  std::map<std::string, std::string> by_key;
  for (size_t place = 0; place < labels.size(); ++place) {
    by_key[asked.options[order.empty() ? place : order[place]].key.text] = labels[place];
  }
  return by_key;
}

absl::StatusOr<std::vector<std::string>> Grader::PickedKeys(int part, absl::string_view student,
                                                            const Answer& answer) const {
  ATWOOD_ASSIGN_OR_RETURN(const Answer given, WithOptions(part, student, answer));
  ATWOOD_ASSIGN_OR_RETURN(const std::vector<int> picked, PickedOptions(this->part(part), given));
  std::vector<std::string> keys;
  keys.reserve(picked.size());
  for (const int i : picked) keys.push_back(this->part(part).options[i].key.text);
  return keys;
}

AnswerReading Grader::Preview(int part, absl::string_view student, const Answer& answer) const {
  return judges_[part]->Preview(WithOptions(part, student, answer).value_or(answer));
}

absl::StatusOr<Grade> Grader::Assess(int part, absl::string_view student,
                                     const Answer& answer) const {
  ATWOOD_RETURN_IF_ERROR(misreadings_[part]);
  const Part& asked = this->part(part);
  std::vector<Setting> variant;
  if (DependsOnVariant(asked.kind)) {
    ATWOOD_ASSIGN_OR_RETURN(variant, DrawVariant(problem_of(part), student, draw_secret_));
  }
  ATWOOD_ASSIGN_OR_RETURN(const Answer given, WithOptions(part, student, answer));
  ATWOOD_ASSIGN_OR_RETURN(Grade grade, judges_[part]->Assess(given, variant));
  grade.score = grade.verdict == Verdict::kCorrect   ? 1
                : grade.verdict == Verdict::kPartial ? asked.partial
                                                     : 0;
  return grade;
}

size_t Grader::bytes() const {
  // A node with its entry in the index, in two copies of the model for each judge.
  constexpr size_t kBytesPerNode = 128, kBytesPerPart = 16 << 10;
  size_t total = 2 * part(0).key.file->text.size();
  for (const Assignment& problem : sheet_.problems) {
    const size_t model = kBytesPerNode * problem.model.graph.size() + kBytesPerPart;
    total += model * (1 + problem.parts.size());
    if (problem.figure && problem.figure->content) total += 2 * problem.figure->content->size();
  }
  for (const auto& judge : judges_) total += judge->bytes();
  return total;
}

}  // namespace atwood
