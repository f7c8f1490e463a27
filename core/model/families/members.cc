#include "core/model/families/members.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "core/formula/graph/vocabulary.h"
#include "core/formula/tokens/lexer.h"

namespace atwood::families_internal {
namespace {

// Every name that a formula or a drawing could refer to, in the file's order.
std::vector<const SourceText*> DeclaredIn(const YamlNode& root) {
  constexpr absl::string_view kDeclaring[] = {"parameters", "define",  "particles",
                                              "bodies",     "outputs", "constraints",
                                              "invariants", "drawing", "friction"};
  std::vector<const SourceText*> names;
  for (const YamlNode& section : root.items) {
    const bool has_keys = std::ranges::count(kDeclaring, section.key.text) > 0;
    for (const YamlNode& item : section.items) {
      if (section.key.text == "coordinates") names.push_back(&item.source);
      if (!has_keys) continue;
      names.push_back(&item.key);
      if (const YamlNode* points = item.Find("points")) {
        for (const YamlNode& point : points->items) names.push_back(&point.key);
      }
    }
  }
  return names;
}

// What all members of a family have in common: "u__" for "u_3_m1".
std::string FamilyOf(absl::string_view member) {
  const std::optional<SplitName> name = LeadingName(member);
  if (!name) return "";
  std::string family = PlainWord(name->head);
  for (const NamePart& part : name->parts) {
    absl::StrAppend(&family, "_", IsDigits(absl::StripPrefix(part.text, "m")) ? "" : part.text);
  }
  return family;
}

// `member` as its entry should be written, to stay right when a size changes: `x_(N+1)` for `x_21`.
std::string InTermsOfSizes(absl::string_view member, const Sizes& sizes) {
  const std::optional<SplitName> name = LeadingName(member);
  if (!name) return std::string(member);
  std::string text(name->head);
  for (const NamePart& part : name->parts) {
    int64_t value = 0;
    std::string written(part.written);
    const bool is_number = IsDigits(part.text) && absl::SimpleAtoi(part.text, &value);
    for (const auto& [size, number] : sizes) {
      if (is_number && static_cast<double>(value) == number + 1) written = "_(" + size + "+1)";
    }
    text += written;
  }
  return text;
}

}  // namespace

WrittenNames::WrittenNames(const YamlNode& root, const Indices::Ranges& indices) {
  for (const SourceText* written : DeclaredIn(root)) {
    names_.try_emplace(CommonSpelling(written->text), written);
    const std::optional<SplitName> name = LeadingName(written->text);
    if (!name) continue;
    std::string stem = PlainWord(name->head);
    int count = 0;
    for (const NamePart& part : name->parts) {
      if (part.is_formula || IsDigits(part.text) || indices.contains(PlainWord(part.text))) {
        subscripts_[stem] = std::max(subscripts_[stem], ++count);
      } else {
        stem = PlainWord(part.text);
        count = 0;
      }
    }
  }
  for (const auto& [index, range] : indices) {
    for (const Excerpt& end : {range.first, range.last}) {
      for (const Token& token : Tokenize({std::string(end.text)}).value_or(std::vector<Token>())) {
        if (token.kind == Token::Kind::kName) in_ranges_.insert(token.text);
      }
    }
  }
}

absl::StatusOr<std::string> WrittenNames::IndexName(const Excerpt& written) const {
  std::string name = PlainName(written.text).value_or("");
  const Function* function = FindFunction(name);
  if (name.empty() || name.find_first_of("_'") != std::string::npos || name == "t" ||
      name == "pi" || name == "sum" || name == "energy" || function != nullptr) {
    return BadInput(written.place(), Quoted(written.text) + " cannot be the name of an index",
                    absl::StrContains(written.text, ':') ? "put a space after the colon"
                                                         : "use a letter such as `i`, `j` or `n`");
  }
  const auto other = names_.find(name);
  if (other == names_.end()) return name;
  return BadInput(written.place(),
                  absl::StrCat(Quoted(name), " is already a name, on line ",
                               other->second->PlaceAt().line, ", so it cannot be an index"),
                  "use another letter");
}

int WrittenNames::SubscriptsOf(const std::string& stem) const {
  auto found = subscripts_.find(stem);
  // As in dx_N/dt.
  if (found == subscripts_.end()) found = subscripts_.find(absl::StripPrefix(stem, "d"));
  return found == subscripts_.end() ? 0 : found->second;
}

void MemberUses::Add(const Excerpt& written, const std::string& name, const std::string& member,
                     const Indices& indices) {
  if (seen_.insert(name).second) uses_.push_back({written, name, member, indices.When()});
}

absl::Status MemberUses::Check(const YamlNode& expanded, const Sizes& sizes) const {
  const std::vector<const SourceText*> declared = DeclaredIn(expanded);
  absl::flat_hash_set<std::string> known;
  for (const SourceText* name : declared) known.insert(CommonSpelling(name->text));
  // Other names are made from those that are declared: p_x, dx/dt, x_dot, tip_x. Whether one of
  // them means anything is for the reader of the model to say.
  const auto is_known = [&](const Use& use) {
    for (const std::string& written : {use.name, use.member}) {
      const std::string name = CommonSpelling(PlainWord(written));
      for (const absl::string_view prefix : {"", "p_", "d", "d2"}) {
        if (known.contains(absl::StripPrefix(name, prefix))) return true;
      }
    }
    return false;
  };
  const auto use = std::ranges::find_if_not(uses_, is_known);
  if (use == uses_.end()) return absl::OkStatus();

  std::vector<std::string> family;
  for (const SourceText* name : declared) {
    const std::string its_family = FamilyOf(name->text);
    if (its_family == FamilyOf(use->member) || its_family == FamilyOf(use->name)) {
      family.push_back(name->text);
    }
  }
  return BadInput(
      use->written.place(),
      absl::StrCat(Quoted(use->written.text), " is ", Quoted(use->name), use->when,
                   ", and the model has no such name"),
      family.empty()
          ? "declare the family, under `parameters`, `coordinates` or `define`"
          : absl::StrCat("shorten the range, or give that member an entry, as in ",
                         Quoted("define: {" + InTermsOfSizes(use->name, sizes) + ": 0}")));
}

}  // namespace atwood::families_internal
