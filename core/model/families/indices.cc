#include "core/model/families/indices.h"

#include <algorithm>
#include <cmath>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "core/formula/graph/vocabulary.h"
#include "core/formula/parse/parser.h"
#include "core/formula/print/print.h"
#include "core/formula/tokens/lexer.h"
#include "core/model/families/families.h"

namespace atwood::families_internal {
namespace {

// A formula is read about once for each time that it is written, and its subscripts twice.
constexpr size_t kMaxBytesRead = size_t{8} * kMaxExpandedBytes;
// What a value of an index counts as, so that ranges with nothing in them are bounded too.
constexpr size_t kBytesPerValue = 16;
// Doubles hold whole numbers exactly up to here.
constexpr double kLargestWholeNumber = 1e15;
// Allows for the rounding in 0.1*30.
constexpr double kWholeNumberSlack = 1e-9;
// Of sizes that are each given in terms of the next.
constexpr size_t kMaxSizeDepth = 32;

}  // namespace

Excerpt Excerpt::Part(absl::string_view part) const {
  Excerpt excerpt = *this;
  excerpt.text = part;
  return excerpt;
}

absl::StatusOr<IndexRange> IndexRange::Read(const Excerpt& written) {
  for (const absl::string_view dots : {"...", "..", "…"}) {
    const size_t at = written.text.find(dots);
    if (at == absl::string_view::npos) continue;
    const absl::string_view first = absl::StripAsciiWhitespace(written.text.substr(0, at));
    const absl::string_view last =
        absl::StripAsciiWhitespace(written.text.substr(at + dots.size()));
    if (first.empty() || last.empty() || absl::StrContains(last, "..")) break;
    return IndexRange{written, written.Part(first), written.Part(last)};
  }
  return BadInput(written.place(), Quoted(written.text) + " is not a range",
                  "give its first and last values, as in `1..N`");
}

absl::Status Budget::AddItem(const Excerpt& at) {
  ++items_;
  return Check(at);
}

absl::Status Budget::AddText(size_t bytes, const Excerpt& at) {
  written_ += bytes;
  return Check(at);
}

absl::Status Budget::AddReading(size_t bytes, const Excerpt& at) {
  read_ += bytes;
  return Check(at);
}

absl::Status Budget::Check(const Excerpt& at) const {
  if (items_ <= kMaxExpandedItems && written_ <= kMaxExpandedBytes && read_ <= kMaxBytesRead) {
    return absl::OkStatus();
  }
  return BadInput(
      at.place(),
      absl::StrCat("the model is too large: with its families and sums written out it "
                   "may have ",
                   kMaxExpandedItems, " items and ", kMaxExpandedBytes / 1024, " KiB at most"),
      "use shorter ranges");
}

std::optional<int64_t> Indices::ValueOf(const std::string& name) const {
  for (const auto& [index, value] : bound_) {
    if (index == name) return value;
  }
  return std::nullopt;
}

std::string Indices::When() const {
  return bound_.empty() ? ""
                        : " when " + absl::StrJoin(bound_, " and ", absl::PairFormatter(" = "));
}

absl::StatusOr<int64_t> Indices::WholeNumber(const Excerpt& formula) {
  ATWOOD_ASSIGN_OR_RETURN(const double value, Number(formula, ""));
  const bool is_whole = std::abs(value - std::round(value)) <= kWholeNumberSlack;
  if (is_whole && std::abs(value) <= kLargestWholeNumber) return std::llround(value);
  const std::string stated = absl::StrCat(
      Quoted(formula.text), " is ", std::isnan(value) ? "not a number" : NumberText(value), When(),
      sizes_.contains(std::string(formula.text)) ? "" : SizesIn(formula));
  return BadInput(formula.place(), is_whole ? stated + ", which is too large" : stated,
                  "a subscript, or an end of a range, must be a whole number of at most 15 digits");
}

absl::StatusOr<std::pair<int64_t, int64_t>> Indices::Ends(const IndexRange& range) {
  ATWOOD_ASSIGN_OR_RETURN(const int64_t first, WholeNumber(range.first));
  ATWOOD_ASSIGN_OR_RETURN(const int64_t last, WholeNumber(range.last));
  if (last - first < kMaxRangeValues) return std::pair(first, last);
  return BadInput(range.written.place(),
                  absl::StrCat("the range ", Quoted(range.written.text), " has ", last - first + 1,
                               " values", When(), ", and the limit is ", kMaxRangeValues),
                  "use a shorter range");
}

absl::Status Indices::ForEach(const std::string& index, const IndexRange& range, Action action) {
  if (bound_.size() == kMaxIndices) {
    return BadInput(range.written.place(),
                    absl::StrCat("at most ", kMaxIndices, " indices may run at once"));
  }
  ATWOOD_ASSIGN_OR_RETURN(const auto ends, Ends(range));
  bound_.emplace_back(index, 0);
  const absl::Cleanup unbind = [&] { bound_.pop_back(); };
  for (int64_t value = ends.first; value <= ends.second; ++value) {
    bound_.back().second = value;
    ATWOOD_RETURN_IF_ERROR(budget_.AddReading(kBytesPerValue, range.written));
    ATWOOD_RETURN_IF_ERROR(action());
  }
  return absl::OkStatus();
}

absl::StatusOr<std::string> Indices::IndexNeededBy(Action probe) {
  const bool was_probing = std::exchange(probing_, true);
  const absl::Status status = probe();
  probing_ = was_probing;
  if (absl::IsNotFound(status)) return std::string(status.message());
  ATWOOD_RETURN_IF_ERROR(status);
  return "";
}

absl::Status Indices::ForEachMember(Action probe, Action action) {
  ATWOOD_ASSIGN_OR_RETURN(std::string index, IndexNeededBy(probe));
  if (index.empty()) return action();
  for (size_t step = 0; step < declared_.size(); ++step) {
    const IndexRange& range = declared_.at(index);
    ATWOOD_ASSIGN_OR_RETURN(std::string outer, IndexNeededBy([&] { return Ends(range).status(); }));
    if (outer.empty()) return ForEach(index, range, [&] { return ForEachMember(probe, action); });
    index = std::move(outer);
  }
  return BadInput(declared_.at(index).written.place(),
                  "the range of " + Quoted(index) + " depends on itself",
                  "for pairs, write `{i: 1..N, j: i+1..N}`");
}

absl::Status Indices::CheckRanges() {
  for (const auto& entry : declared_) {
    ATWOOD_RETURN_IF_ERROR(IndexNeededBy([&] { return Ends(entry.second).status(); }).status());
  }
  return absl::OkStatus();
}

absl::StatusOr<double> Indices::Number(const Excerpt& formula, const std::string& size) {
  ATWOOD_RETURN_IF_ERROR(budget_.AddReading(formula.text.size(), formula));
  ATWOOD_ASSIGN_OR_RETURN(Formula* const parsed, Parse(formula, size));
  std::vector<double> values;
  for (const std::string& name : parsed->names) {
    if (const std::optional<int64_t> value = ValueOf(name); value && size.empty()) {
      values.push_back(static_cast<double>(*value));
    } else if (parameters_.contains(name)) {
      ATWOOD_ASSIGN_OR_RETURN(values.emplace_back(), SizeOf(name));
    } else if (!declared_.contains(name) || !size.empty()) {
      return BadInput(
          formula.place(),
          absl::StrCat(Quoted(name), size.empty() ? " is neither an index nor a parameter"
                                                  : " is not a parameter, so the size " +
                                                        Quoted(size) + " cannot use it"),
          "declare a size under `parameters`, as in `N: 10`, and an index under `indices`");
    } else if (probing_) {
      return absl::NotFoundError(name);
    } else {
      return BadInput(
          formula.place(), "the index " + Quoted(name) + " has no value here",
          absl::StrCat("use it inside `sum_", name,
                       "(...)`, or in an entry whose name has the subscript `_", name, "`"));
    }
  }
  return parsed->evaluator.At(values)[0];
}

absl::StatusOr<Indices::Formula*> Indices::Parse(const Excerpt& formula, const std::string& size) {
  if (const auto found = formulas_.find(formula.text); found != formulas_.end()) {
    return &found->second;
  }
  const SourceText source{std::string(formula.text)};
  Formula parsed;
  Graph graph;
  Scope scope;
  for (const Token& token : Tokenize(source).value_or(std::vector<Token>())) {
    const std::string& name = token.text;
    if (token.kind != Token::Kind::kName || name == "pi" || scope.Find(name) != nullptr) continue;
    if (FindFunction(name) != nullptr && !parameters_.contains(name) && !IsIndex(name)) continue;
    scope.Define(name, graph.Symbol(name, kParameter));
    parsed.names.push_back(name);
  }
  const absl::StatusOr<Expr> expression =
      ParseFormula(source, {"a subscript or an end of a range"}, scope, graph);
  if (const std::optional<Diagnostic> fault = DiagnosticOf(expression.status())) {
    if (size.empty()) return BadInput(formula.place(), fault->cause, fault->fix);
    return BadInput(formula.place(),
                    absl::StrCat("a range or a subscript uses ", Quoted(size), ", so it cannot be ",
                                 Quoted(formula.text)),
                    "give a whole number with no unit, or a formula of such parameters");
  }
  ATWOOD_RETURN_IF_ERROR(expression.status());
  parsed.evaluator = Evaluator<double>(graph, {*expression});
  return &formulas_.try_emplace(source.text, std::move(parsed)).first->second;
}

absl::StatusOr<double> Indices::SizeOf(const std::string& name) {
  if (const auto found = sizes_.find(name); found != sizes_.end()) return found->second;
  const Excerpt value(*parameters_.at(name));
  if (sizes_in_progress_.contains(name)) {
    return BadInput(value.place(), Quoted(name) + " is defined in terms of itself");
  }
  if (sizes_in_progress_.size() == kMaxSizeDepth) {
    return BadInput(value.place(), absl::StrCat("a size may pass through at most ", kMaxSizeDepth,
                                                " other parameters"));
  }
  sizes_in_progress_.insert(name);
  const absl::Cleanup done = [&] { sizes_in_progress_.erase(name); };
  ATWOOD_ASSIGN_OR_RETURN(const double number, Number(value, name));
  return sizes_[name] = number;
}

std::string Indices::SizesIn(const Excerpt& formula) const {
  std::vector<std::string> stated;
  for (const std::string& name : formulas_.at(formula.text).names) {
    const auto size = sizes_.find(name);
    if (size == sizes_.end() || !std::isfinite(size->second)) continue;
    stated.push_back(absl::StrCat(name, " = ", NumberText(size->second)));
  }
  return stated.empty() ? "" : absl::StrCat(" (", absl::StrJoin(stated, ", "), ")");
}

}  // namespace atwood::families_internal
