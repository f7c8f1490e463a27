#include "client/cli/page/page.h"

#include <algorithm>
#include <vector>

#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "client/cli/grade/wording.h"
#include "client/cli/page/typesetter.h"
#include "client/cli/terminal/text.h"

namespace atwood::cli {
namespace {

constexpr absl::string_view kPageStyle = R"(
@page { margin: 18mm }
body { font: 11pt/1.45 KaTeX_Main, Georgia, serif; max-width: 46em; margin: 2em auto; padding: 0 1em }
@media print { body { max-width: none; margin: 0; padding: 0 } }
article + article { break-before: page }
h1 { font-size: 1.6em; margin: 0 0 .3em }
h2 { font-size: 1.15em; margin: 1.6em 0 .4em; padding-top: .5em; border-top: 1px solid #999 }
h3 { font-size: 1em; margin: .9em 0 .1em }
h1, h2, h3 { break-after: avoid }
p { margin: .4em 0 }
.statement, .part { break-inside: avoid }
.statement { display: flow-root }
img { float: right; max-width: 44%; max-height: 62mm; margin: 0 0 .6em 1.2em; object-fit: contain }
.part > :not(h3) { margin-left: 1.6em }
.note, h3 small { font-size: .88em; font-weight: normal; color: #444 }
.option { display: flex; gap: .6em; align-items: baseline }
.option p { margin: .1em 0 }
.solution { margin-top: 1em; padding-left: .9em; border-left: 2px solid #999 }
.katex { font-size: 1.03em }
.katex-display { margin: .6em 0 }
)";

std::string Escaped(absl::string_view text) {
  return absl::StrReplaceAll(text,
                             {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}});
}

// Nothing if `html` is empty.
std::string Element(absl::string_view tag, absl::string_view html, absl::string_view style = "") {
  if (html.empty()) return "";
  return absl::StrCat("<", tag, style.empty() ? "" : absl::StrCat(" class=\"", style, "\""), ">",
                      html, "</", tag, ">");
}

std::string Maths(absl::string_view latex) {
  return Element("span", Escaped(latex), "math inline");
}

std::string WordLatex(absl::string_view word) {
  constexpr absl::string_view kGreek =
      " alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau "
      "upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega ";
  if (absl::StrContains(kGreek, absl::StrCat(" ", word, " "))) return absl::StrCat("\\", word);
  if (word.size() == 1 && word != "_") return std::string(word);
  return absl::StrCat("\\mathrm{", absl::StrReplaceAll(word, {{"_", "\\_"}}), "}");
}

// "theta1'" is a dotted θ with a subscript.
std::string NameHtml(absl::string_view name) {
  const bool is_rate = absl::ConsumeSuffix(&name, "'");
  const size_t split = std::min(name.find('_', 1), name.find_last_not_of("0123456789") + 1);
  const std::string stem = WordLatex(name.substr(0, split));
  const absl::string_view subscript = absl::StripPrefix(name.substr(split), "_");
  return Maths(
      absl::StrCat(is_rate ? "\\dot{" : "{", stem, "}",
                   subscript.empty() ? "" : absl::StrCat("_{", WordLatex(subscript), "}")));
}

std::string Note(absl::string_view label, absl::string_view html) {
  return html.empty() ? "" : Element("p", absl::StrCat(label, ": ", html, "."), "note");
}

std::string ValuesHtml(const google::protobuf::RepeatedPtrField<v1::Quantity>& values) {
  return absl::StrJoin(values, ", ", [](std::string* out, const v1::Quantity& value) {
    const std::string number =
        absl::StrReplaceAll(WithUnit(value.value(), value.unit()) + InDegrees(value),
                            {{"^2", "²"}, {"^3", "³"}, {" deg", "°"}, {" ", "\u00a0"}});
    absl::StrAppend(out, NameHtml(value.name()), "&nbsp;=&nbsp;", Escaped(value.text()),
                    value.text().empty() ? "" : " = ", Escaped(number));
  });
}

// "a" to "z", and then numbers.
std::string PartLetter(int index) {
  constexpr int kLetters = 26;
  return index < kLetters ? std::string(1, static_cast<char>('a' + index))
                          : absl::StrCat(index + 1);
}

// The labels of options differ between students, so a sheet for nobody in particular has none.
std::string PartHtml(const v1::ProblemPart& part, int index, bool has_student) {
  const std::string points = WithUnit(part.points(), part.points() == 1 ? "point" : "points");
  std::string html =
      Element("h3", absl::StrCat("(", PartLetter(index), ") ", Escaped(part.title()), " ",
                                 Element("small", Escaped(part.name()) + ", " + points)));
  html += part.ask_html();
  for (const v1::ProblemOption& option : part.options()) {
    html += Element("div",
                    Element("b", has_student ? Escaped(option.label()) + ")" : "○") +
                        Element("div", option.html()),
                    "option");
  }
  absl::StrAppend(&html, Note("Given", ValuesHtml(part.given())),
                  Note("Names", Escaped(absl::StrJoin(part.names(), ", "))),
                  Note("Unit of a bare number", Escaped(part.unit())),
                  Note("Columns besides t", Escaped(absl::StrJoin(part.columns(), ", "))),
                  Element("p", Escaped(part.instructions()), "note"));
  return Element("div", html, "part");
}

// As an image, in which even an SVG can run no script.
std::string FigureHtml(const v1::Problem& problem) {
  if (!problem.has_figure()) return "";
  const v1::ProblemFigure& figure = problem.figure();
  return absl::StrCat("<img alt=\"", Escaped(figure.alt()),
                      "\" src=\"data:", Escaped(figure.media_type()), ";base64,",
                      absl::Base64Escape(figure.content()), "\">");
}

std::string ProblemHtml(const v1::Problem& problem, const std::string& heading, bool has_student) {
  std::string statement = absl::StrCat(heading, FigureHtml(problem), problem.description_html(),
                                       Element("p", Escaped(problem.model_description())),
                                       Note("Values", ValuesHtml(problem.parameters())),
                                       Note("At the start", ValuesHtml(problem.initial_values())));
  for (const v1::ProblemConstraint& constraint : problem.constraints()) {
    const bool is_inequality = constraint.kind() == v1::CONSTRAINT_KIND_INEQUALITY;
    statement += Note(
        "Constraint",
        absl::StrCat(Maths(constraint.function().latex() + (is_inequality ? " \\geq 0" : " = 0")),
                     ", with the force ", NameHtml(constraint.force())));
  }
  for (const v1::ProblemFriction& friction : problem.frictions()) {
    statement +=
        Note("Friction", absl::StrCat("the force ", NameHtml(friction.force()),
                                      ", counted along the slip ", Maths(friction.slip().latex())));
  }
  std::string html = Element("div", statement, "statement");
  for (int i = 0; i < problem.parts_size(); ++i) html += PartHtml(problem.parts(i), i, has_student);
  if (!problem.solution_html().empty()) {
    html += Element("div", Element("h3", "Solution") + problem.solution_html(), "solution");
  }
  return Element("section", html);
}

std::string TitleOf(const v1::Problem& problem) {
  return Escaped(problem.title().empty() ? problem.model_title() : problem.title());
}

std::string SheetHtml(const StudentSheet& sheet) {
  const v1::Problem& whole = sheet.problem;
  const bool has_student = !sheet.student.empty();
  std::string html = Element("h1", TitleOf(whole)) + Note("For", Escaped(sheet.student));
  if (whole.problems().empty())
    return Element("article", html + ProblemHtml(whole, "", has_student));
  html += whole.description_html();
  for (int i = 0; i < whole.problems_size(); ++i) {
    const v1::Problem& problem = whole.problems(i);
    html += ProblemHtml(problem, Element("h2", absl::StrCat(i + 1, ". ", TitleOf(problem))),
                        has_student);
  }
  return Element("article", html);
}

}  // namespace

std::string PrintablePage(absl::Span<const StudentSheet> sheets) {
  const page_internal::Typesetter typesetter = page_internal::EmbeddedTypesetter();
  // The policy lets nothing run but the typesetter, and nothing be fetched.
  std::string page = absl::StrCat(
      "<!doctype html>\n<meta charset=\"utf-8\">\n<meta http-equiv=\"Content-Security-Policy\" "
      "content=\"default-src 'none'; img-src data:; font-src data:; style-src 'unsafe-inline'; "
      "base-uri 'none'; form-action 'none'; script-src ",
      typesetter.digest, "\">\n<meta name=\"viewport\" content=\"width=device-width\">\n<title>",
      TitleOf(sheets.front().problem), "</title>\n",
      Element("style", absl::StrCat(typesetter.style, kPageStyle)), "\n");
  for (const StudentSheet& sheet : sheets) absl::StrAppend(&page, SheetHtml(sheet), "\n");
  return absl::StrCat(page, Element("script", typesetter.script), "\n");
}

}  // namespace atwood::cli
