#include "core/model/families/families.h"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "core/model/families/indices.h"
#include "core/model/families/members.h"
#include "core/model/families/subscripts.h"
#include "core/model/families/text_expansion.h"

namespace atwood {
namespace families_internal {
namespace {

bool IsProse(const YamlNode& section) {
  return section.key.text == "title" || section.key.text == "description";
}

bool IsSameTree(const YamlNode& a, const YamlNode& b) {
  return a.kind == b.kind && a.source.text == b.source.text &&
         std::ranges::equal(a.items, b.items, [](const YamlNode& x, const YamlNode& y) {
           return x.key.text == y.key.text && IsSameTree(x, y);
         });
}

// Expands one section of a model, or one preset.
class SectionExpander {
 public:
  SectionExpander(absl::string_view section, const TextContext& context)
      : section_(section), context_(context), indices_(context.indices) {}

  // `depth` is 0 for the section itself.
  absl::StatusOr<YamlNode> Expand(const YamlNode& node, int depth = 0) {
    ATWOOD_RETURN_IF_ERROR(context_.budget.AddItem(Excerpt(node.source)));
    YamlNode expanded{node.kind, {}, node.key};
    const TextKind kind = KindOf(node, depth);
    ATWOOD_ASSIGN_OR_RETURN(expanded.source, Text(node.source, kind, kind != TextKind::kName));
    if (node.kind == YamlNode::Kind::kMap) {
      ATWOOD_ASSIGN_OR_RETURN(expanded.items, Entries(node, depth));
      return expanded;
    }
    const bool repeats = section_ == "coordinates" || node.key.text == "through";
    for (const YamlNode& item : node.items) {
      YamlNode member;
      const auto expand = [&]() -> absl::Status {
        ATWOOD_ASSIGN_OR_RETURN(member, Expand(item, depth + 1));
        return absl::OkStatus();
      };
      const auto add = [&] {
        expanded.items.push_back(std::move(member));
        return absl::OkStatus();
      };
      ATWOOD_RETURN_IF_ERROR(repeats ? indices_.ForEachMember(expand, add) : expand());
      if (!repeats) expanded.items.push_back(std::move(member));
    }
    return expanded;
  }

 private:
  // The entry of the file that gives one name its value.
  struct Claim {
    size_t position;  // Among the expanded entries.
    const YamlNode* entry = nullptr;
  };

  TextKind KindOf(const YamlNode& node, int depth) const {
    if (section_ == "coordinates") return TextKind::kName;
    if (section_ == "drawing" && depth == 2 && node.key.text == "label") return TextKind::kLabel;
    const bool has_values = section_ == "parameters" || section_ == "initial" ||
                            section_ == "duration" || section_ == "presets";
    return has_values ? TextKind::kValue : TextKind::kFormula;
  }

  // `refers` says that the names in it must be declared elsewhere.
  absl::StatusOr<SourceText> Text(const SourceText& source, TextKind kind, bool refers) const {
    TextContext context = context_;
    if (!refers) context.uses = nullptr;
    return ExpandText(source, kind, context);
  }

  absl::StatusOr<std::vector<YamlNode>> Entries(const YamlNode& map, int depth) {
    const bool keys_refer = section_ == "initial" || section_ == "forces";
    // Of the entries for one name, that whose key runs over the fewest indices wins. The family's
    // formula may not hold for that member, as for the first of a recursion, so a survey finds the
    // winners before any value is expanded.
    absl::flat_hash_map<std::string, int> fewest;
    std::vector<YamlNode> entries;
    absl::flat_hash_map<std::string, Claim> claims;
    for (const bool is_survey : {true, false}) {
      for (const YamlNode& entry : map.items) {
        const int outer = indices_.bound_count();
        SourceText key;
        const auto expand_key = [&]() -> absl::Status {
          ATWOOD_ASSIGN_OR_RETURN(key, Text(entry.key, TextKind::kName, keys_refer));
          return absl::OkStatus();
        };
        const auto visit = [&]() -> absl::Status {
          const std::string name = CommonSpelling(key.text);
          const int count = indices_.bound_count() - outer;
          int& least = fewest.try_emplace(name, count).first->second;
          least = std::min(least, count);
          if (is_survey) return absl::OkStatus();
          // A member keeps its place in its family, whichever entry gives its value.
          const auto [claim, is_new] = claims.try_emplace(name, Claim{entries.size()});
          if (is_new) entries.emplace_back();
          if (count > least) return absl::OkStatus();
          ATWOOD_ASSIGN_OR_RETURN(YamlNode member, Expand(entry, depth + 1));
          member.key = key;
          return Settle(std::move(member), entry, claim->second, entries);
        };
        ATWOOD_RETURN_IF_ERROR(indices_.ForEachMember(expand_key, visit));
      }
    }
    return entries;
  }

  // Puts `member`, which comes from `entry`, among `entries`.
  static absl::Status Settle(YamlNode member, const YamlNode& entry, Claim& claim,
                             std::vector<YamlNode>& entries) {
    YamlNode& earlier = entries[claim.position];
    if (claim.entry == nullptr) {
      claim.entry = &entry;
      earlier = std::move(member);
    } else if (member.key.origin == nullptr && earlier.key.origin == nullptr) {
      // Two spellings of a name with no subscript to work out are for the reader to judge.
      entries.push_back(std::move(member));
    } else if (!IsSameTree(member, earlier)) {
      return BadInput(
          entry.key.PlaceAt(),
          claim.entry == &entry
              ? absl::StrCat(Quoted(entry.key.text), " is ", Quoted(member.key.text),
                             " more than once")
              : absl::StrCat(Quoted(claim.entry->key.text), " and ", Quoted(entry.key.text),
                             " both give ", Quoted(member.key.text)),
          "change a range or a subscript, so that each member has one value");
    }
    return absl::OkStatus();
  }

  const absl::string_view section_;
  const TextContext context_;
  Indices& indices_;
};

class ModelExpander {
 public:
  ModelExpander(const YamlNode& root, const SizeChoice& choice) : root_(root), choice_(choice) {
    for (const auto& [name, value] : choice.settings) settings_[name] = {value};
  }

  absl::StatusOr<Expansion> Expand() && {
    ATWOOD_RETURN_IF_ERROR(ReadIndices());
    Indices indices(ranges_, ChosenParameters(), budget_);
    ATWOOD_RETURN_IF_ERROR(indices.CheckRanges());
    const TextContext context{*names_, indices, budget_, &uses_};
    result_.root = {root_.kind, root_.source, root_.key};
    for (const YamlNode& section : root_.items) {
      if (section.key.text == "indices") continue;
      YamlNode& expanded = result_.root.items.emplace_back();
      if (IsProse(section) || section.key.text == "presets") {
        expanded = section;
      } else {
        ATWOOD_ASSIGN_OR_RETURN(expanded,
                                SectionExpander(section.key.text, context).Expand(section));
      }
    }
    for (YamlNode& section : result_.root.items) {
      if (section.key.text == "presets") ATWOOD_RETURN_IF_ERROR(ExpandPresets(section, indices));
    }
    result_.sizes = indices.sizes();
    ReplaceSizes(indices.parameters());
    ATWOOD_RETURN_IF_ERROR(uses_.Check(result_.root, result_.sizes));
    return std::move(result_);
  }

 private:
  absl::Status ReadIndices() {
    ATWOOD_ASSIGN_OR_RETURN(const auto items,
                            AsMap(root_.Find("indices"), "`indices`", "indices: {i: 1..N}"));
    const WrittenNames names(root_, {});
    for (const YamlNode& item : items) {
      ATWOOD_ASSIGN_OR_RETURN(const std::string index, names.IndexName(Excerpt(item.key)));
      if (item.kind != YamlNode::Kind::kScalar) {
        return BadInput(item.key.PlaceAt(), "the index " + Quoted(index) + " needs a range",
                        "write it as in " + Quoted(index + ": 1..N"));
      }
      ATWOOD_ASSIGN_OR_RETURN(const IndexRange range, IndexRange::Read(Excerpt(item.source)));
      if (!ranges_.try_emplace(index, range).second) {
        return BadInput(item.key.PlaceAt(), "the key " + Quoted(index) + " is repeated");
      }
      if (ranges_.size() > kMaxIndices) {
        return BadInput(item.key.PlaceAt(),
                        absl::StrCat("a model may have at most ", kMaxIndices, " indices"));
      }
    }
    names_.emplace(root_, ranges_);
    return absl::OkStatus();
  }

  // Gives `parameters` the values that `preset` has for them.
  static void Apply(const YamlNode& preset, Indices::Parameters& parameters) {
    for (const YamlNode& item : preset.items) {
      const auto found = parameters.find(PlainWord(item.key.text));
      if (found != parameters.end()) found->second = &item.source;
    }
  }

  Indices::Parameters ChosenParameters() const {
    Indices::Parameters parameters;
    if (const YamlNode* section = root_.Find("parameters")) {
      for (const YamlNode& item : section->items) {
        parameters[PlainWord(item.key.text)] = &item.source;
      }
    }
    const YamlNode* presets = root_.Find("presets");
    if (const YamlNode* preset = presets != nullptr ? presets->Find(choice_.preset) : nullptr) {
      Apply(*preset, parameters);
    }
    for (const auto& [name, value] : settings_) {
      if (parameters.contains(name)) parameters[name] = &value;
    }
    return parameters;
  }

  // Each preset is written out for the sizes that choosing it would give.
  absl::Status ExpandPresets(YamlNode& section, Indices& own) {
    if (section.kind != YamlNode::Kind::kMap) return absl::OkStatus();
    section.items.clear();
    for (const YamlNode& preset : root_.Find("presets")->items) {
      const bool is_chosen = preset.key.text == choice_.preset;
      ATWOOD_RETURN_IF_ERROR(
          budget_.AddReading(kBytesPerParameter * own.parameters().size(), Excerpt(preset.key)));
      Indices::Parameters parameters = own.parameters();
      if (!is_chosen) Apply(preset, parameters);
      Indices indices(ranges_, std::move(parameters), budget_);
      absl::StatusOr<YamlNode> expanded =
          SectionExpander("presets", {*names_, indices, budget_}).Expand(preset);
      // One that makes no sense at the chosen sizes, as with x_(N/2) for an odd N, is not offered.
      if (!expanded.ok() && !is_chosen && !choice_.empty()) continue;
      ATWOOD_ASSIGN_OR_RETURN(section.items.emplace_back(), std::move(expanded));
      for (const auto& size : indices.sizes()) {
        ATWOOD_RETURN_IF_ERROR(own.SizeOf(size.first).status());
      }
    }
    for (const YamlNode& preset : section.items) {
      const auto is_size = [&](const YamlNode& item) {
        return own.sizes().contains(PlainWord(item.key.text));
      };
      if (!choice_.empty() || std::ranges::any_of(preset.items, is_size)) {
        result_.presets_of_other_sizes.insert(preset.key.text);
      }
    }
    return absl::OkStatus();
  }

  void ReplaceSizes(const Indices::Parameters& chosen) {
    for (YamlNode& section : result_.root.items) {
      if (section.key.text != "parameters") continue;
      for (YamlNode& parameter : section.items) {
        const std::string name = PlainWord(parameter.key.text);
        if (result_.sizes.contains(name)) parameter.source = *chosen.at(name);
      }
    }
  }

  // What copying one counts as against the budget.
  static constexpr size_t kBytesPerParameter = 16;

  const YamlNode& root_;
  const SizeChoice& choice_;
  std::map<std::string, SourceText> settings_;
  Indices::Ranges ranges_;
  std::optional<WrittenNames> names_;
  Budget budget_;
  MemberUses uses_;
  Expansion result_;
};

bool HasSum(const YamlNode& node) {
  if (node.kind == YamlNode::Kind::kScalar) return HasSumWithRange(node.source.text);
  return std::ranges::any_of(node.items, HasSum);
}

bool HasSumInDrawing(const YamlNode& shape) {
  return std::ranges::any_of(
      shape.items, [](const YamlNode& item) { return item.key.text != "label" && HasSum(item); });
}

}  // namespace
}  // namespace families_internal

bool HasFamilies(const YamlNode& root) {
  return root.kind == YamlNode::Kind::kMap &&
         std::ranges::any_of(root.items, [](const YamlNode& section) {
           if (section.key.text == "drawing") {
             return std::ranges::any_of(section.items, families_internal::HasSumInDrawing);
           }
           return section.key.text == "indices" ||
                  (!families_internal::IsProse(section) && families_internal::HasSum(section));
         });
}

absl::StatusOr<Expansion> ExpandFamilies(const YamlNode& root, const SizeChoice& choice) {
  return families_internal::ModelExpander(root, choice).Expand();
}

}  // namespace atwood
