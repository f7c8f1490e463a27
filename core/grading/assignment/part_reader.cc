#include "core/grading/assignment/part_reader.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "core/formula/tokens/lexer.h"
#include "core/grading/assignment/option_reader.h"
#include "core/model/names.h"
#include "core/model/values.h"

namespace atwood::assignment_internal {
namespace {

constexpr int kMaxListed = 64;

constexpr absl::string_view kCommonKeys =
    "kind title ask points partial attempts given about samples show hide assume";

std::vector<std::string> KeysOf(absl::Span<const PartKindInfo> kinds) {
  std::vector<std::string> keys = absl::StrSplit(kCommonKeys, ' ');
  for (const PartKindInfo& kind : kinds) {
    const std::string own = absl::StrCat(kind.required_keys, " ", kind.optional_keys);
    for (const absl::string_view key : absl::StrSplit(own, ' ', absl::SkipEmpty())) {
      if (std::ranges::count(keys, key) == 0) keys.emplace_back(key);
    }
  }
  return keys;
}

absl::StatusOr<std::optional<SourceText>> TextAt(const YamlNode& map, absl::string_view key) {
  const YamlNode* node = map.Find(key);
  if (node == nullptr) return std::nullopt;
  return AsText(*node, Quoted(key));
}

// In double quotes YAML reads the `\t` of `\theta` as a tab. No maths holds such a character before
// a letter, so within $...$ it is put back. A line break is, only for a command that begins with n.
std::string WithLatexCommands(absl::string_view text) {
  constexpr absl::string_view kControls = "\a\b\t\v\f\r\x1b", kLetters = "abtvfre";
  constexpr std::pair<absl::string_view, absl::string_view> kCommands[] = {
      {"\nabla", "\\nabla"}, {"\neq", "\\neq"}, {"\u2028", "\\L"}, {"\u2029", "\\P"}};
  std::string mended;
  bool in_maths = false;
  while (!text.empty()) {
    const char next = text.size() > 1 ? text[1] : ' ';
    const size_t control = kControls.find(text[0]);
    const auto* const command = std::ranges::find_if(
        kCommands, [&](const auto& each) { return absl::StartsWith(text, each.first); });
    size_t taken = 1;
    if (in_maths && command != std::end(kCommands)) {
      absl::StrAppend(&mended, command->second);
      taken = command->first.size();
    } else if (in_maths && control != absl::string_view::npos && absl::ascii_islower(next)) {
      absl::StrAppend(&mended, "\\", kLetters.substr(control, 1));
    } else if (in_maths && text[0] == '\n' && next == 'u' && absl::EndsWith(mended, "$") &&
               !absl::EndsWith(mended, "$$")) {
      mended += "\\n";
    } else {
      if (text[0] == '$' && next != '$') in_maths = !in_maths;
      mended += text[0];
    }
    text.remove_prefix(taken);
  }
  return mended;
}

// The index of `word` in `words`, whatever its case.
absl::StatusOr<int> Choice(const SourceText& word, absl::string_view what,
                           const std::vector<std::string>& words) {
  const auto found = std::ranges::find(words, absl::AsciiStrToLower(word.text));
  if (found != words.end()) return found - words.begin();
  const std::string fix = DidYouMean(word.text, words);
  return BadInput(word.PlaceAt(), absl::StrCat("unknown ", what, " ", Quoted(word.text)),
                  fix.empty() ? "the choices are " + QuotedList(words) : fix);
}

absl::StatusOr<std::string> Spelled(const SourceText& written, absl::string_view what,
                                    const std::vector<std::string>& known) {
  const std::string plain = PlainName(written.text).value_or(written.text);
  const std::optional<std::string> name = Respell(plain, known);
  if (name && std::ranges::count(known, *name) > 0) return *name;
  std::string fix = DidYouMean(plain, known);
  if (fix.empty()) fix = "the model has " + (known.empty() ? "none" : QuotedList(known));
  return BadInput(written.PlaceAt(), absl::StrCat(Quoted(written.text), " is not ", what), fix);
}

absl::StatusOr<std::string> HiddenName(const SourceText& written, const Model& model) {
  absl::StatusOr<std::string> value = ValueName(written, model);
  if (value.ok() || (model.constraints.empty() && model.frictions.empty())) return value;
  std::vector<std::string> known = StartNames(model);
  for (const WrittenValue& parameter : model.parameters) known.push_back(parameter.name);
  for (const Constraint& constraint : model.constraints) known.push_back(constraint.name);
  for (const Friction& friction : model.frictions) known.push_back(friction.name);
  return Spelled(written, "a parameter, a coordinate, a rate or a constraint", known);
}

class PartReader {
 public:
  PartReader(const YamlNode& node, const Model& model, Part& part)
      : node_(node), model_(model), part_(part) {}

  absl::Status Read() {
    for (const auto stage : {&PartReader::ReadKind, &PartReader::ReadTexts, &PartReader::ReadKey,
                             &PartReader::ReadMarks, &PartReader::ReadChoices,
                             &PartReader::ReadUnknowns, &PartReader::ReadSamples}) {
      ATWOOD_RETURN_IF_ERROR((this->*stage)());
    }
    ATWOOD_ASSIGN_OR_RETURN(part_.given, ValuesAt("given", "M: 3*m"));
    ATWOOD_ASSIGN_OR_RETURN(part_.about, ValuesAt("about", "theta: 0"));
    return absl::OkStatus();
  }

 private:
  absl::Status ReadKind() {
    const std::string subject = "the part " + Quoted(part_.name);
    ATWOOD_RETURN_IF_ERROR(AsMap(&node_, subject, "{kind: lagrangian, ask: Write L.}").status());
    const std::vector<std::string> known = KeysOf(kPartKinds);
    ATWOOD_RETURN_IF_ERROR(CheckTextsAreWhole(node_, known));
    ATWOOD_RETURN_IF_ERROR(CheckKeys(node_, known));
    ATWOOD_ASSIGN_OR_RETURN(const auto kind, TextAt(node_, "kind"));
    if (!kind) return BadInput(node_.key.PlaceAt(), subject + " needs `kind`");
    std::vector<std::string> names;
    for (const PartKindInfo& each : kPartKinds) names.emplace_back(each.name);
    ATWOOD_ASSIGN_OR_RETURN(const int index, Choice(*kind, "kind", names));
    part_.kind = static_cast<PartKind>(index);
    const PartKindInfo& info = kPartKinds[index];
    const std::vector<std::string> allowed = KeysOf({info});
    for (const std::string& key : known) {
      const YamlNode* item = node_.Find(key);
      if (item == nullptr || std::ranges::count(allowed, key) > 0) continue;
      return BadInput(item->key.PlaceAt(), absl::StrCat("a part of kind ", Quoted(kind->text),
                                                        " takes no ", Quoted(key)));
    }
    for (const absl::string_view key : absl::StrSplit(info.required_keys, ' ', absl::SkipEmpty())) {
      const YamlNode* item = node_.Find(key);
      if (item == nullptr || (item->kind == YamlNode::Kind::kList && item->items.empty())) {
        return BadInput(node_.key.PlaceAt(), absl::StrCat(subject, " needs ", Quoted(key)));
      }
    }
    return CheckNeedsNoMotion();
  }

  absl::Status CheckNeedsNoMotion() const {
    if (!model_.coordinates.empty()) return absl::OkStatus();
    constexpr char kFix[] =
        "add `model`, with the name of one in the catalogue, or one written out in place";
    constexpr PartKind kStill[] = {PartKind::kFormula, PartKind::kNumber, PartKind::kCondition,
                                   PartKind::kChoice};
    if (std::ranges::count(kStill, part_.kind) == 0) {
      return BadInput(node_.key.PlaceAt(),
                      absl::StrCat("a part of kind ", Quoted(NameOf(part_.kind)),
                                   " is about a motion, but there is no `model`"),
                      kFix);
    }
    for (const char* key : {"at", "about", "over"}) {
      if (const YamlNode* item = node_.Find(key)) {
        return BadInput(item->key.PlaceAt(),
                        Quoted(key) + " is about a motion, but there is no `model`", kFix);
      }
    }
    return absl::OkStatus();
  }

  absl::Status ReadTexts() {
    ATWOOD_ASSIGN_OR_RETURN(part_.title, ProseAt(node_, "title"));
    ATWOOD_ASSIGN_OR_RETURN(part_.ask, MarkdownAt(node_, "ask"));
    ATWOOD_ASSIGN_OR_RETURN(part_.follow_through, ProseAt(node_, "follow_through"));
    for (const auto& [key, field] :
         {std::pair("satisfies", &part_.satisfies), std::pair("mode", &part_.mode),
          std::pair("figures", &part_.figures), std::pair("uncertainty", &part_.uncertainty),
          std::pair("absolute", &part_.absolute), std::pair("at", &part_.at),
          std::pair("unit", &part_.unit), std::pair("until", &part_.until)}) {
      ATWOOD_ASSIGN_OR_RETURN(*field, TextAt(node_, key));
    }
    ATWOOD_ASSIGN_OR_RETURN(part_.besides, ListAt(node_, "besides"));
    ATWOOD_ASSIGN_OR_RETURN(part_.columns, ListAt(node_, "columns"));
    ATWOOD_ASSIGN_OR_RETURN(part_.angles, ListAt(node_, "angles"));
    if (node_.Find("using") != nullptr) {
      ATWOOD_ASSIGN_OR_RETURN(part_.allowed, ListAt(node_, "using"));
    }
    return absl::OkStatus();
  }

  absl::Status ReadKey() {
    const YamlNode* answer = node_.Find("answer");
    if (answer != nullptr && answer->kind == YamlNode::Kind::kList) {
      ATWOOD_ASSIGN_OR_RETURN(part_.answers, ListAt(node_, "answer"));
    } else {
      ATWOOD_ASSIGN_OR_RETURN(part_.answer, TextAt(node_, "answer"));
    }
    if (part_.kind == PartKind::kChoice) return ReadOptions(node_, part_);
    const bool has_answer = part_.answer || !part_.answers.empty();
    if (part_.kind == PartKind::kFormula && has_answer == part_.satisfies.has_value()) {
      return BadInput(
          node_.key.PlaceAt(),
          absl::StrCat("the part ", Quoted(part_.name),
                       has_answer ? " has both `answer` and `satisfies`" : " needs `answer`"),
          has_answer ? "keep one" : "");
    }
    ATWOOD_ASSIGN_OR_RETURN(const auto orders,
                            AsMap(node_.Find("order"), "`order`", "order: {v: 4}"));
    for (const YamlNode& item : orders) {
      ATWOOD_ASSIGN_OR_RETURN(const SourceText power, AsText(item, Quoted(item.key.text)));
      part_.order.push_back({item.key.text, item.key, power});
    }
    return absl::OkStatus();
  }

  absl::Status ReadMarks() {
    double attempts = part_.kind == PartKind::kChoice ? 1 : 0;
    ATWOOD_RETURN_IF_ERROR(
        ReadNumber("attempts", "a whole number from 1 to 1000", attempts,
                   [](double x) { return x >= 1 && x <= 1000 && x == std::floor(x); }));
    part_.attempts = static_cast<int>(attempts);
    ATWOOD_RETURN_IF_ERROR(ReadNumber("points", "a number from 0 to 1000000", part_.points,
                                      [](double x) { return x >= 0 && x <= 1e6; }));
    ATWOOD_RETURN_IF_ERROR(ReadNumber("partial", "a fraction from 0 to 1", part_.partial,
                                      [](double x) { return x >= 0 && x <= 1; }));
    part_.has_tolerance = node_.Find("tolerance") != nullptr;
    return ReadNumber("tolerance", "relative, above 0 and under 1, such as `0.01` or `1%`",
                      part_.tolerance, [](double x) { return x > 0 && x < 1; });
  }

  absl::Status ReadNumber(absl::string_view key, absl::string_view what, double& number,
                          bool (*in_range)(double)) const {
    ATWOOD_ASSIGN_OR_RETURN(const auto source, TextAt(node_, key));
    if (!source) return absl::OkStatus();
    absl::string_view digits = source->text;
    const bool percent = key != "points" && absl::ConsumeSuffix(&digits, "%");
    const bool is_number = absl::SimpleAtod(digits, &number);
    number /= percent ? 100 : 1;
    if (is_number && in_range(number)) return absl::OkStatus();
    return BadInput(source->PlaceAt(),
                    absl::StrCat(Quoted(key), " must be ", what, ", not ", Quoted(source->text)));
  }

  absl::Status ReadChoices() {
    ATWOOD_ASSIGN_OR_RETURN(const auto over, TextAt(node_, "over"));
    if (over) {
      ATWOOD_ASSIGN_OR_RETURN(part_.over_motion, Choice(*over, "`over`", {"states", "motion"}));
    }
    ATWOOD_ASSIGN_OR_RETURN(const auto form, TextAt(node_, "form"));
    if (form) {
      ATWOOD_ASSIGN_OR_RETURN(part_.hamilton_form,
                              Choice(*form, "`form`", {"lagrange", "hamilton"}));
    } else if (part_.kind == PartKind::kEquations && node_.Find("about") == nullptr &&
               part_.follow_through.empty() && ForceSymbols(model_).empty()) {
      // Of the stand-ins, only the momenta of a Hamiltonian have no dimension of their own.
      const auto is_momentum = [](const StandIn& each) { return !each.dimension; };
      part_.hamilton_form = model_.canonical || std::ranges::any_of(model_.stand_ins, is_momentum);
    }
    ATWOOD_RETURN_IF_ERROR(ReadUpTo());
    ATWOOD_ASSIGN_OR_RETURN(const auto several, TextAt(node_, "several"));
    if (several) {
      ATWOOD_ASSIGN_OR_RETURN(const int index, Choice(*several, "`several`", {"false", "true"}));
      part_.several = index == 1;
    }
    ATWOOD_ASSIGN_OR_RETURN(const auto multipliers, TextAt(node_, "multipliers"));
    if (multipliers) {
      ATWOOD_ASSIGN_OR_RETURN(part_.multipliers,
                              Choice(*multipliers, "`multipliers`", {"false", "true"}));
    }
    return absl::OkStatus();
  }

  absl::Status ReadUpTo() {
    const YamlNode* node = node_.Find("up_to");
    if (node != nullptr && node->kind == YamlNode::Kind::kMap) {
      ATWOOD_RETURN_IF_ERROR(CheckKeys(*node, {"constant"}));
      ATWOOD_ASSIGN_OR_RETURN(const auto listed, ListAt(*node, "constant"));
      std::vector<std::string> known;
      known.reserve(model_.parameters.size());
      for (const WrittenValue& parameter : model_.parameters) known.push_back(parameter.name);
      for (const SourceText& name : listed) {
        ATWOOD_ASSIGN_OR_RETURN(part_.variables.emplace_back(),
                                Spelled(name, "a parameter", known));
      }
      part_.up_to = UpTo::kConstant;
      return absl::OkStatus();
    }
    ATWOOD_ASSIGN_OR_RETURN(const auto up_to, TextAt(node_, "up_to"));
    if (!up_to) return absl::OkStatus();
    ATWOOD_ASSIGN_OR_RETURN(const int index, Choice(*up_to, "`up_to`", {"constant", "factor"}));
    part_.up_to = index == 0 ? UpTo::kConstant : UpTo::kFactor;
    return absl::OkStatus();
  }

  absl::Status ReadUnknowns() {
    std::vector<std::string> named;
    for (const auto& [key, list] :
         {std::pair("free", &part_.free), std::pair("also_free", &part_.also_free),
          std::pair("measured", &part_.measured)}) {
      ATWOOD_ASSIGN_OR_RETURN(const auto listed, ListAt(node_, key));
      for (const SourceText& written : listed) {
        ATWOOD_ASSIGN_OR_RETURN(const std::string name, ValueName(written, model_));
        if (std::ranges::count(named, name) > 0) {
          return BadInput(written.PlaceAt(), Quoted(name) + " is named twice",
                          "put it in only one of `free`, `also_free` and `measured`");
        }
        named.push_back(name);
        list->push_back({name, written});
      }
    }
    if (part_.kind != PartKind::kFit || !part_.free.empty()) return absl::OkStatus();
    return BadInput(node_.key.PlaceAt(), "the part " + Quoted(part_.name) + " needs `free`");
  }

  absl::Status ReadSamples() {
    constexpr absl::string_view kExample = "samples: [{answer: m*g, verdict: incorrect}]";
    ATWOOD_ASSIGN_OR_RETURN(const auto items, AsList(node_.Find("samples"), "`samples`", kExample));
    const char* other_half = part_.kind == PartKind::kFit ? "table" : "lagrangian";
    std::optional<SourceText> last_table;
    for (const YamlNode& item : items) {
      ATWOOD_RETURN_IF_ERROR(AsMap(&item, "a sample", kExample).status());
      ATWOOD_RETURN_IF_ERROR(CheckKeys(item, {"answer", "verdict", other_half}));
      ATWOOD_ASSIGN_OR_RETURN(const auto answer, TextAt(item, "answer"));
      ATWOOD_ASSIGN_OR_RETURN(const auto verdict, TextAt(item, "verdict"));
      if (!answer || !verdict) {
        return BadInput(item.source.PlaceAt(), "a sample needs `answer` and `verdict`");
      }
      SampleAnswer& sample = part_.samples.emplace_back(SampleAnswer{*answer});
      ATWOOD_ASSIGN_OR_RETURN(sample.lagrangian, TextAt(item, "lagrangian"));
      ATWOOD_ASSIGN_OR_RETURN(const auto table, TextAt(item, "table"));
      if (table) last_table = table;
      sample.table = last_table;
      ATWOOD_ASSIGN_OR_RETURN(
          const int index,
          Choice(*verdict, "verdict",
                 std::vector<std::string>(std::begin(kVerdictNames), std::end(kVerdictNames))));
      sample.verdict = static_cast<Verdict>(index);
    }
    return absl::OkStatus();
  }

  absl::StatusOr<std::vector<WrittenValue>> ValuesAt(absl::string_view key,
                                                     absl::string_view example) const {
    ATWOOD_ASSIGN_OR_RETURN(const auto items, AsMap(node_.Find(key), Quoted(key),
                                                    absl::StrCat(key, ": {", example, "}")));
    std::vector<WrittenValue> values;
    for (const YamlNode& item : items) {
      ATWOOD_ASSIGN_OR_RETURN(const std::string name, ValueName(item.key, model_));
      ATWOOD_ASSIGN_OR_RETURN(const SourceText value, AsText(item, Quoted(name)));
      if (std::ranges::count(values, name, &WrittenValue::name) > 0) {
        return BadInput(item.key.PlaceAt(), absl::StrCat("the key ", Quoted(name), " is repeated"));
      }
      values.push_back({name, item.key, value});
    }
    return values;
  }

  const YamlNode& node_;
  const Model& model_;
  Part& part_;
};

}  // namespace

absl::Status ReadSharedKeys(const YamlNode& map, const Model& model, Part& part,
                            std::vector<std::string>& hide) {
  ATWOOD_ASSIGN_OR_RETURN(const auto assumed, ListAt(map, "assume"));
  part.assume.insert(part.assume.end(), assumed.begin(), assumed.end());
  ATWOOD_ASSIGN_OR_RETURN(const auto hidden, ListAt(map, "hide"));
  for (const SourceText& name : hidden) {
    ATWOOD_ASSIGN_OR_RETURN(hide.emplace_back(), HiddenName(name, model));
  }
  std::vector<std::string> defined;
  defined.reserve(model.definitions.size());
  for (const NamedFormula& definition : model.definitions) defined.push_back(definition.name);
  ATWOOD_ASSIGN_OR_RETURN(const auto shown, ListAt(map, "show"));
  for (const SourceText& written : shown) {
    ATWOOD_ASSIGN_OR_RETURN(std::string name, Spelled(written, "a name under `define`", defined));
    if (std::ranges::count(part.show, name) == 0) part.show.push_back(std::move(name));
  }
  return absl::OkStatus();
}

absl::StatusOr<Part> ReadPart(const YamlNode& node, const Model& model, Part part,
                              std::vector<std::string>& hide) {
  ATWOOD_ASSIGN_OR_RETURN(part.name, ReadLabel(node.key, "a part"));
  part.key = node.key;
  ATWOOD_RETURN_IF_ERROR(PartReader(node, model, part).Read());
  ATWOOD_RETURN_IF_ERROR(ReadSharedKeys(node, model, part, hide));
  return part;
}

absl::StatusOr<std::string> ValueName(const SourceText& written, const Model& model) {
  std::vector<std::string> known;
  known.reserve(model.parameters.size() + 2 * model.coordinates.size());
  for (const WrittenValue& parameter : model.parameters) known.push_back(parameter.name);
  for (const std::string& name : StartNames(model)) known.push_back(name);
  return Spelled(written, "a parameter, a coordinate or a rate", known);
}

absl::StatusOr<std::string> ProseAt(const YamlNode& map, absl::string_view key) {
  ATWOOD_ASSIGN_OR_RETURN(const auto source, TextAt(map, key));
  return source ? std::string(absl::StripAsciiWhitespace(source->text)) : "";
}

absl::StatusOr<SourceText> MarkdownAt(const YamlNode& map, absl::string_view key) {
  const YamlNode* node = map.Find(key);
  return node == nullptr ? SourceText() : AsMarkdown(*node, Quoted(key));
}

absl::StatusOr<SourceText> AsMarkdown(const YamlNode& node, absl::string_view what) {
  ATWOOD_ASSIGN_OR_RETURN(SourceText source, AsText(node, what));
  if (source.file->text[source.file_offset] == '"') source.text = WithLatexCommands(source.text);
  absl::StripAsciiWhitespace(&source.text);
  return source;
}

absl::StatusOr<std::vector<SourceText>> ListAt(const YamlNode& map, absl::string_view key) {
  const YamlNode* node = map.Find(key);
  if (node != nullptr && node->kind == YamlNode::Kind::kScalar) return std::vector{node->source};
  ATWOOD_ASSIGN_OR_RETURN(const auto items,
                          AsList(node, Quoted(key), absl::StrCat(key, ": [a, b]")));
  if (node != nullptr && items.size() > kMaxListed) {
    return BadInput(node->key.PlaceAt(),
                    absl::StrCat(Quoted(key), " may have at most ", kMaxListed, " items"));
  }
  std::vector<SourceText> texts;
  for (const YamlNode& item : items) {
    ATWOOD_ASSIGN_OR_RETURN(texts.emplace_back(), AsText(item, "an item of " + Quoted(key)));
  }
  return texts;
}

absl::Status CheckTextsAreWhole(const YamlNode& map, const std::vector<std::string>& keys) {
  constexpr absl::string_view kTexts[] = {"ask",  "title",    "description", "solution",
                                          "text", "feedback", "alt"};
  for (size_t i = 1; i < map.items.size(); ++i) {
    const YamlNode& item = map.items[i];
    const std::string& before = map.items[i - 1].key.text;
    if (item.kind == YamlNode::Kind::kNull && std::ranges::count(keys, item.key.text) == 0 &&
        std::ranges::count(kTexts, before) > 0) {
      return BadInput(item.key.PlaceAt(), "inside {...} a comma ends " + Quoted(before),
                      "put quotes round a text with a comma");
    }
  }
  return absl::OkStatus();
}

}  // namespace atwood::assignment_internal
