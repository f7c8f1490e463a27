#include "client/cli/grade/wording.h"

#include <cmath>
#include <numbers>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "base/diagnostic.h"
#include "client/cli/terminal/plain_maths.h"
#include "client/cli/terminal/text.h"

namespace atwood::cli {
namespace {

using Quantities = google::protobuf::RepeatedPtrField<v1::Quantity>;

std::string ValuesText(const Quantities& values) {
  return absl::StrJoin(values, ", ", [](std::string* out, const v1::Quantity& value) {
    absl::StrAppend(out, value.name(), " = ", value.text(), value.text().empty() ? "" : " = ",
                    WithUnit(value.value(), value.unit()), InDegrees(value));
  });
}

// Nothing if `text` is empty.
std::string Labelled(absl::string_view label, const std::string& text) {
  return text.empty() ? "" : absl::StrCat(label, ": ", OneLine(text), "\n");
}

std::string Prose(const std::string& text) {
  return text.empty() ? "" : Paragraph(WithPlainMaths(text));
}

std::string OptionsText(const v1::ProblemPart& part, Labels labels) {
  if (part.options().empty()) return "";
  const bool labelled = labels == Labels::kShown;
  std::string text;
  for (const v1::ProblemOption& option : part.options()) {
    absl::StrAppend(&text, "  ", labelled ? OneLine(option.label()) + ")" : "-", " ",
                    OneLine(WithPlainMaths(option.text())), "\n");
  }
  return absl::StrCat(text, "  Answer with the option's ", labelled ? "label" : "text",
                      part.several() ? ", and put `;` between several.\n" : ".\n");
}

std::string PartText(const v1::ProblemPart& part, Labels labels) {
  return absl::StrCat("\n", OneLine(part.name()), " (",
                      WithUnit(part.points(), part.points() == 1 ? "point" : "points"), ")",
                      part.title().empty() ? "" : ": ", OneLine(part.title()), "\n",
                      Prose(part.ask()), OptionsText(part, labels),
                      part.instructions().empty() ? "" : "  " + OneLine(part.instructions()) + "\n",
                      Labelled("  Given", ValuesText(part.given())),
                      Labelled("  Names", absl::StrJoin(part.names(), ", ")),
                      Labelled("  Unit of a bare number", part.unit()),
                      Labelled("  Columns besides t", absl::StrJoin(part.columns(), ", ")),
                      Labelled("  May follow from your own answer to", part.follow_through()));
}

}  // namespace

std::string InDegrees(const v1::Quantity& value) {
  const double degrees = value.value() * 180 / std::numbers::pi;
  const double round = std::round(100 * degrees) / 100;
  const bool is_round = round != 0 && std::abs(degrees - round) < 1e-10;
  return value.unit() == "rad" && is_round ? absl::StrCat(" (", WithUnit(round, "deg"), ")") : "";
}

std::string VerdictWord(v1::Verdict verdict) {
  return absl::AsciiStrToUpper(EnumWord(v1::Verdict_Name(verdict), "VERDICT_"));
}

std::string ReadAs(const v1::Reading& reading) {
  const std::string notes = absl::StrJoin(reading.notes(), "\n");
  return absl::StrCat(reading.latex(), reading.latex().empty() || notes.empty() ? "" : "\n", notes);
}

std::string DiagnosticText(const v1::Diagnostic& diagnostic) {
  const Place place = {diagnostic.file_name(), diagnostic.line(), diagnostic.column()};
  return OneLine(BadInput(place, diagnostic.cause(), diagnostic.fix()).message());
}

std::string ReadingText(const v1::Reading& reading) {
  std::string text = Labelled("Read as", reading.latex());
  for (const std::string& note : reading.notes()) text += Labelled("Read", note);
  return text;
}

std::string GradeText(const v1::Grade& grade) {
  return absl::StrCat(VerdictWord(grade.verdict()), ": ", WithUnit(grade.points(), "of "),
                      WithUnit(grade.max_points(), grade.max_points() == 1 ? "point" : "points"),
                      "\n", Printable(grade.feedback()), grade.feedback().empty() ? "" : "\n",
                      ReadingText(grade.reading()));
}

std::string ProblemText(const v1::Problem& problem, Labels labels) {
  std::string text = Prose(problem.title()) + Prose(problem.description());
  for (const v1::Problem& each : problem.problems()) {
    absl::StrAppend(&text, text.empty() ? "" : "\n", "== ", OneLine(each.name()), " ==\n",
                    ProblemText(each, labels));
  }
  if (!problem.problems().empty()) return text;
  if (problem.model_title() != problem.title()) text += Prose(problem.model_title());
  text += Prose(problem.model_description());
  if (problem.has_figure()) text += Prose("Figure: " + problem.figure().alt());
  absl::StrAppend(&text, text.empty() ? "" : "\n",
                  Labelled("Coordinates", absl::StrJoin(problem.coordinates(), ", ")),
                  Labelled("Parameters", ValuesText(problem.parameters())),
                  Labelled("At t = 0", ValuesText(problem.initial_values())));
  for (const v1::ProblemConstraint& constraint : problem.constraints()) {
    const bool is_inequality = constraint.kind() == v1::CONSTRAINT_KIND_INEQUALITY;
    text += Labelled("Constraint",
                     absl::StrCat(constraint.function().text(), is_inequality ? " >= 0" : " = 0",
                                  ", with the force ", constraint.force()));
  }
  for (const v1::ProblemFriction& friction : problem.frictions()) {
    text += Labelled("Friction", absl::StrCat("the force ", friction.force(),
                                              ", counted along the slip ", friction.slip().text()));
  }
  for (const v1::ProblemPart& part : problem.parts()) text += PartText(part, labels);
  if (!problem.solution().empty())
    absl::StrAppend(&text, "\nSolution\n", Prose(problem.solution()));
  return text;
}

}  // namespace atwood::cli
