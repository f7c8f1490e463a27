#include "core/grading/assignment/option_reader.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/grading/assignment/part_reader.h"
#include "core/model/names.h"

namespace atwood::assignment_internal {
namespace {

constexpr absl::string_view kExample = "options: {hoop: A hoop, ball: A solid ball}";

absl::StatusOr<ChoiceOption> ReadOption(const YamlNode& node) {
  if (node.kind == YamlNode::Kind::kNull) {
    return BadInput(node.key.PlaceAt(), "the option " + Quoted(node.key.text) + " has no text",
                    "write `key: text`, and put quotes round a text with a comma");
  }
  ATWOOD_RETURN_IF_ERROR(ReadLabel(node.key, "an option").status());
  ChoiceOption option{.key = node.key};
  if (node.kind != YamlNode::Kind::kMap) {
    ATWOOD_ASSIGN_OR_RETURN(option.text, AsMarkdown(node, "an option"));
  } else {
    const std::vector<std::string> keys = {"text", "when", "feedback"};
    ATWOOD_RETURN_IF_ERROR(CheckTextsAreWhole(node, keys));
    ATWOOD_RETURN_IF_ERROR(CheckKeys(node, keys));
    ATWOOD_ASSIGN_OR_RETURN(option.text, MarkdownAt(node, "text"));
    ATWOOD_ASSIGN_OR_RETURN(option.feedback, ProseAt(node, "feedback"));
    ATWOOD_ASSIGN_OR_RETURN(option.when, ListAt(node, "when"));
  }
  if (!option.text.text.empty()) return option;
  return BadInput(node.key.PlaceAt(), "the option " + Quoted(node.key.text) + " needs `text`",
                  "write it as in `stays: {text: It stays on, when: h > 5*R/2}`");
}

absl::Status MarkRight(const SourceText& named, std::vector<ChoiceOption>& options) {
  std::vector<std::string> keys;
  for (ChoiceOption& option : options) {
    keys.push_back(option.key.text);
    if (option.key.text != named.text) continue;
    option.listed = true;
    if (option.when.empty()) return absl::OkStatus();
    return BadInput(named.PlaceAt(), Quoted(named.text) + " is under `answer`, and also has `when`",
                    "keep one of the two");
  }
  std::string fix = DidYouMean(named.text, keys);
  if (fix.empty()) {
    fix = absl::StrCat("give one of ", QuotedList(keys), ", or several in brackets");
  }
  return BadInput(named.PlaceAt(), Quoted(named.text) + " is not the key of an option", fix);
}

}  // namespace

absl::Status ReadOptions(const YamlNode& node, Part& part) {
  const YamlNode& listed = *node.Find("options");
  ATWOOD_ASSIGN_OR_RETURN(const auto items, AsMap(&listed, "`options`", kExample));
  if (items.size() < 2 || items.size() > kMaxOptions) {
    return BadInput(listed.key.PlaceAt(),
                    absl::StrCat("a choice needs from 2 to ", kMaxOptions, " options"),
                    "write them as in " + Quoted(kExample));
  }
  for (const YamlNode& item : items) {
    ATWOOD_ASSIGN_OR_RETURN(ChoiceOption option, ReadOption(item));
    for (const ChoiceOption& earlier : part.options) {
      if (earlier.text.text != option.text.text) continue;
      return BadInput(item.key.PlaceAt(),
                      absl::StrCat("the options ", Quoted(earlier.key.text), " and ",
                                   Quoted(item.key.text), " have the same text"),
                      "keep one, and join their conditions with `or` if they have any");
    }
    part.options.push_back(std::move(option));
  }
  if (part.answer) ATWOOD_RETURN_IF_ERROR(MarkRight(*part.answer, part.options));
  for (const SourceText& named : part.answers) {
    ATWOOD_RETURN_IF_ERROR(MarkRight(named, part.options));
  }
  const auto may_be_right = [](const ChoiceOption& each) {
    return each.listed || !each.when.empty();
  };
  if (std::ranges::any_of(part.options, may_be_right)) return absl::OkStatus();
  return BadInput(node.key.PlaceAt(), "the part " + Quoted(part.name) + " needs `answer`",
                  "give the key of the right option, or give the options a `when`");
}

}  // namespace atwood::assignment_internal
