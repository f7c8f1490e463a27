#include "core/yaml/yaml_tree.h"

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <map>
#include <memory>
#include <optional>
#include <sstream>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "core/yaml/yaml_slips.h"

namespace atwood {
namespace {

using Kind = YamlNode::Kind;

// yaml-cpp ends a plain text at any `?` inside [...] or {...}, though YAML does not. So the parser
// is given this byte in its place. UTF-8 never has it.
constexpr char kQuestionMark = '\xf8';

// Keeps each `?` that opens an explicit key, as in `? key` or `{? key: value}`.
std::string HideQuestionMarks(std::string text) {
  bool line_is_bare = true;  // It has only indentation and dashes so far.
  char before = '\n';        // The last character that is no blank.
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    const bool opens_key = (line_is_bare || before == '{' || before == '[' || before == ',') &&
                           (i + 1 == text.size() || absl::ascii_isspace(text[i + 1]));
    if (c == '?' && !opens_key) text[i] = kQuestionMark;
    line_is_bare = c == '\n' || (line_is_bare && (c == ' ' || c == '-'));
    if (!absl::ascii_isblank(c)) before = c;
  }
  return text;
}

// An exception is the only way to stop yaml-cpp's parser. It never leaves this file.
struct Refusal : std::exception {
  explicit Refusal(absl::Status reason) : status(std::move(reason)) {}
  absl::Status status;
};

class TreeBuilder : public YAML::EventHandler {
 public:
  explicit TreeBuilder(std::shared_ptr<const SourceFile> file) : file_(std::move(file)) {}

  YamlNode TakeRoot() { return std::exchange(root_, {}); }

  void OnDocumentStart(const YAML::Mark& /*mark*/) override {}
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    Add({Kind::kNull, At(mark)}, anchor);
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto anchored = anchors_.find(anchor);
    if (anchored == anchors_.end()) Refuse(At(mark), "an alias cannot stand inside its own anchor");
    Charge(anchored->second, At(mark), static_cast<int>(open_.size()));
    Attach(anchored->second);
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& parsed) override {
    std::string value = parsed;
    std::ranges::replace(value, kQuestionMark, '?');
    SourceText source = At(mark, value);
    const absl::string_view rest = absl::string_view(file_->text).substr(source.file_offset);
    if (absl::StartsWith(rest, ">") || absl::StartsWith(rest, "|")) {
      source.file_offset += std::min(rest.find('\n'), rest.size());
    }
    const bool plain_in_flow = tag == "?" && !open_.empty() && open_.back().flow;
    if (plain_in_flow && absl::StartsWith(rest, value + ",") &&
        std::count(value.begin(), value.end(), '(') > std::count(value.begin(), value.end(), ')')) {
      Refuse(
          source, absl::StrCat("inside [...] or {...} a comma ends the formula ", Quoted(value)),
          "put quotes round a formula with a comma, as in \"atan2(y, x)\", or close its bracket");
    }
    // Escapes in quoted text can produce what the file itself may not hold.
    for (absl::string_view left = value; !left.empty();) {
      if (TakeCharacter(left) == kBrokenCharacter) Refuse(source, "this escape is not valid UTF-8");
    }
    Add({Kind::kScalar, std::move(source)}, anchor);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value style) override {
    Open(Kind::kList, mark, anchor, style);
  }
  void OnSequenceEnd() override { Close(); }

  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value style) override {
    Open(Kind::kMap, mark, anchor, style);
  }
  void OnMapEnd() override { Close(); }

 private:
  struct OpenNode {
    YamlNode node;
    YAML::anchor_t anchor;
    bool flow;
    std::optional<SourceText> key;
    std::map<std::string, size_t> key_offsets;
  };

  SourceText At(const YAML::Mark& mark, std::string text = "") const {
    return {std::move(text), file_, std::min<size_t>(std::max(mark.pos, 0), file_->text.size())};
  }

  [[noreturn]] static void Refuse(const SourceText& at, std::string cause, std::string fix = "") {
    throw Refusal(BadInput(at.PlaceAt(), std::move(cause), std::move(fix)));
  }

  void Charge(const YamlNode& node, const SourceText& at, int depth) {
    nodes_ += 1;
    bytes_ += node.source.text.size() + node.key.text.size();
    if (depth > kMaxYamlNesting) {
      Refuse(at, absl::StrCat("the YAML is nested more than ", kMaxYamlNesting, " deep"));
    }
    if (nodes_ > kMaxYamlNodes || bytes_ > kMaxYamlBytes) {
      Refuse(at, absl::StrCat("the YAML is too large: with its aliases written out it may have ",
                              kMaxYamlNodes, " items and ", kMaxYamlBytes / 1024, " KiB at most"));
    }
    for (const YamlNode& item : node.items) Charge(item, at, depth + 1);
  }

  void Open(Kind kind, const YAML::Mark& mark, YAML::anchor_t anchor,
            YAML::EmitterStyle::value style) {
    YamlNode node{kind, At(mark)};
    Charge(node, node.source, static_cast<int>(open_.size()) + 1);
    open_.push_back({std::move(node), anchor, style == YAML::EmitterStyle::Flow});
  }

  void Close() {
    OpenNode closed = std::move(open_.back());
    open_.pop_back();
    if (closed.anchor != YAML::NullAnchor) anchors_[closed.anchor] = closed.node;
    Attach(std::move(closed.node));
  }

  void Add(YamlNode node, YAML::anchor_t anchor) {
    Charge(node, node.source, 0);
    if (anchor != YAML::NullAnchor) anchors_[anchor] = node;
    Attach(std::move(node));
  }

  void Attach(YamlNode node) {
    if (open_.empty()) {
      root_ = std::move(node);
      return;
    }
    OpenNode& parent = open_.back();
    if (parent.node.kind == Kind::kList || parent.key) {
      node.key = std::exchange(parent.key, std::nullopt).value_or(SourceText{});
      // A missing value has no place of its own.
      if (node.kind == Kind::kNull && node.key.file) node.source.file_offset = node.key.file_offset;
      parent.node.items.push_back(std::move(node));
      return;
    }
    if (node.kind != Kind::kScalar) {
      const bool is_value = node.kind == Kind::kMap && parent.flow;
      Refuse(node.source, "expected a name as the key here",
             is_value ? "put single quotes round a text that starts with `{{`" : "");
    }
    const auto [first, added] =
        parent.key_offsets.emplace(node.source.text, node.source.file_offset);
    if (!added) {
      Refuse(node.source, absl::StrCat("the key ", Quoted(node.source.text), " is repeated"),
             absl::StrCat("it is first given on line ", file_->PlaceAt(first->second).line));
    }
    parent.key = std::move(node.source);
  }

  std::shared_ptr<const SourceFile> file_;
  std::vector<OpenNode> open_;
  std::map<YAML::anchor_t, YamlNode> anchors_;
  YamlNode root_;
  int nodes_ = 0;
  size_t bytes_ = 0;
};

// Refuses what YAML forbids but yaml-cpp would misread without a word.
absl::Status CheckCharacters(const SourceFile& file) {
  for (absl::string_view rest = file.text; !rest.empty();) {
    const size_t offset = file.text.size() - rest.size();
    const char32_t c = TakeCharacter(rest);
    if (c == kBrokenCharacter || (c < 0x20 && c != '\n' && c != '\t')) {
      return BadInput(file.PlaceAt(offset),
                      c == kBrokenCharacter ? "the text is not valid UTF-8"
                                            : "the text holds a control character",
                      "save the file as plain text in UTF-8");
    }
  }
  return absl::OkStatus();
}

// The first line that is indented with a tab and is not blank.
std::optional<size_t> TabIndentation(absl::string_view text) {
  for (size_t line = 0; line < text.size();) {
    const size_t content = std::min(text.find_first_not_of(" \t", line), text.size());
    const size_t tab = text.substr(line, content - line).find('\t');
    if (tab != absl::string_view::npos && content < text.size() && text[content] != '\n') {
      return line + tab;
    }
    line = std::min(text.find('\n', content), text.size()) + 1;
  }
  return std::nullopt;
}

absl::Status SyntaxError(const SourceFile& file, const YAML::Exception& error) {
  std::string fix = "check the indentation and brackets here and on the line before";
  if (error.msg == YAML::ErrorMsg::MAP_VALUE) {
    fix = "put quotes round text that holds `: `, and line up the keys of one section";
  } else if (error.msg == YAML::ErrorMsg::BLOCK_ENTRY) {
    fix = "leave out the space after a leading minus sign, or put quotes round the formula";
  } else if (error.msg == YAML::ErrorMsg::END_OF_MAP_FLOW ||
             error.msg == YAML::ErrorMsg::END_OF_SEQ_FLOW) {
    fix =
        "inside {...} or [...], put single quotes round a text that holds brackets, braces, ` #` "
        "or `: `; and check that each bracket is closed";
  } else if (absl::StartsWith(error.msg, YAML::ErrorMsg::INVALID_ESCAPE) ||
             error.msg == YAML::ErrorMsg::INVALID_HEX) {
    fix = "put single quotes round a text with LaTeX, since in double quotes `\\` is an escape";
  } else if (absl::StartsWith(error.msg, YAML::ErrorMsg::UNKNOWN_ANCHOR) ||
             error.msg == YAML::ErrorMsg::UNKNOWN_TOKEN ||
             error.msg == YAML::ErrorMsg::ALIAS_NOT_FOUND) {
    fix = "put quotes round a text that starts with `*`, `@`, `%` or a backtick";
  }
  if (absl::StartsWith(absl::string_view(file.text).substr(
                           std::min<size_t>(std::max(error.mark.pos, 0), file.text.size())),
                       "```")) {
    fix = "remove the ``` lines that Markdown puts round code";
  }
  // The library's message may end in a byte of the user's text.
  std::string cause = "this is not valid YAML: ";
  for (const char c : error.msg.substr(0, 100)) cause += absl::ascii_isprint(c) ? c : '?';
  return BadInput(file.PlaceAt(std::max(error.mark.pos, 0)), cause, fix);
}

// The slip that led to `fault`, if there is one on a line up to `last_line`.
absl::Status AtItsSlip(const SourceFile& file, const absl::Status& fault, int last_line) {
  const std::optional<Diagnostic> slip = yaml_internal::FirstSlip(file);
  return slip && slip->place.line <= last_line ? ToStatus(*slip) : fault;
}

int LineOf(const absl::Status& fault) {
  return DiagnosticOf(fault).value_or(Diagnostic{}).place.line;
}

absl::StatusOr<YamlNode> Parse(const std::shared_ptr<const SourceFile>& file) {
  try {
    std::istringstream stream(HideQuestionMarks(file->text));
    YAML::Parser parser(stream);
    TreeBuilder builder(file);
    parser.HandleNextDocument(builder);
    YamlNode root = builder.TakeRoot();
    // Empty documents may follow. The count is bounded because yaml-cpp can find them for ever.
    constexpr int kMaxEmptyDocuments = 4;
    for (int i = 0; parser.HandleNextDocument(builder); ++i) {
      const YamlNode extra = builder.TakeRoot();
      if (extra.kind == Kind::kNull && i < kMaxEmptyDocuments) continue;
      const absl::Status fault =
          BadInput(extra.source.PlaceAt(), "more text follows the end of the YAML document",
                   "a file holds one document; check for `---` or a wrongly indented line");
      return AtItsSlip(*file, fault, LineOf(fault));
    }
    return root;
  } catch (const Refusal& refusal) {
    return AtItsSlip(*file, refusal.status, LineOf(refusal.status) - 1);
  } catch (const YAML::Exception& error) {
    const absl::Status fault = SyntaxError(*file, error);
    return AtItsSlip(*file, fault, LineOf(fault));
  }
}

absl::StatusOr<absl::Span<const YamlNode>> ItemsOf(const YamlNode* node, Kind kind,
                                                   absl::string_view what,
                                                   absl::string_view example) {
  if (node == nullptr || node->kind == Kind::kNull) return absl::Span<const YamlNode>();
  if (node->kind == kind) return absl::MakeConstSpan(node->items);
  return BadInput(
      node->source.PlaceAt(),
      absl::StrCat(what, kind == Kind::kList ? " must be a list" : " must hold `key: value` pairs"),
      absl::StrCat("write it as in `", example, "`"));
}

}  // namespace

const YamlNode* YamlNode::Find(absl::string_view name) const {
  for (const YamlNode& item : items) {
    if (item.key.text == name && item.kind != Kind::kNull) return &item;
  }
  return nullptr;
}

absl::StatusOr<YamlNode> ReadYaml(absl::string_view text, absl::string_view file_name) {
  while (absl::ConsumePrefix(&text, "\ufeff")) {
  }
  const auto file = std::make_shared<const SourceFile>(SourceFile{
      std::string(file_name),
      absl::StrReplaceAll(text, {{"\r\n", "\n"}, {"\r", "\n"}, {"\u00a0", " "}, {"\u202f", " "}})});
  ATWOOD_RETURN_IF_ERROR(CheckCharacters(*file));
  absl::StatusOr<YamlNode> root = Parse(file);
  // Tabs may indent JSON and continued text. Before a key of a block they mislead the parser.
  const bool is_json = absl::StartsWith(absl::StripLeadingAsciiWhitespace(file->text), "{");
  if (const auto tab = TabIndentation(file->text); tab && !is_json) {
    if (!root.ok() || *tab == 0 || file->text[*tab - 1] == '\n') {
      return BadInput(file->PlaceAt(*tab), "YAML cannot be indented with tabs", "use spaces");
    }
  }
  return root;
}

absl::StatusOr<SourceText> AsText(const YamlNode& node, absl::string_view what) {
  if (node.kind == Kind::kScalar) return node.source;
  if (node.kind == Kind::kNull) {
    return BadInput(node.source.PlaceAt(), absl::StrCat(what, " has no value"));
  }
  return BadInput(node.source.PlaceAt(),
                  absl::StrCat(what, " must be one value, not a ",
                               node.kind == Kind::kList ? "list" : "section"),
                  "put quotes round a formula that starts with `[`, `{` or `- `");
}

absl::StatusOr<absl::Span<const YamlNode>> AsList(const YamlNode* node, absl::string_view what,
                                                  absl::string_view example) {
  return ItemsOf(node, Kind::kList, what, example);
}

absl::StatusOr<absl::Span<const YamlNode>> AsMap(const YamlNode* node, absl::string_view what,
                                                 absl::string_view example) {
  return ItemsOf(node, Kind::kMap, what, example);
}

absl::Status CheckKeys(const YamlNode& map, absl::Span<const std::string> known) {
  for (const YamlNode& item : map.items) {
    const std::string& key = item.key.text;
    if (std::find(known.begin(), known.end(), key) != known.end()) continue;
    std::string fix = DidYouMean(key, known);
    for (const std::string& name : known) {
      const bool overlaps = absl::StartsWith(name, key) || absl::StartsWith(key, name);
      if (fix.empty() && overlaps) fix = absl::StrCat("did you mean ", Quoted(name), "?");
    }
    if (absl::StrContains(key, ':')) fix = "put a space after the colon";
    return BadInput(item.key.PlaceAt(), "unknown key " + Quoted(key),
                    fix.empty() ? "the keys here are " + QuotedList(known) : fix);
  }
  return absl::OkStatus();
}

}  // namespace atwood
