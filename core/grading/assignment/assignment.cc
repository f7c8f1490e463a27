#include "core/grading/assignment/assignment.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "core/grading/assignment/part_reader.h"
#include "core/model/catalog.h"
#include "core/model/reader/model_reader.h"
#include "core/yaml/yaml_tree.h"

namespace atwood {
namespace {

absl::Status ReadItsModel(const YamlNode& root, Assignment& assignment) {
  const YamlNode* node = root.Find("model");
  if (node == nullptr) {
    return BadInput(root.source.PlaceAt(), "the assignment has no `model`",
                    "give the name of one in the catalogue, or write one out under that key");
  }
  if (node->kind != YamlNode::Kind::kScalar) {
    ATWOOD_RETURN_IF_ERROR(AsMap(node, "`model`", "model: swinging-atwood").status());
    ATWOOD_ASSIGN_OR_RETURN(assignment.model,
                            ReadModel(*node, assignment.file_name, /*prefer_lagrangian=*/true));
    return absl::OkStatus();
  }
  assignment.catalog_name = node->source.text;
  const absl::StatusOr<absl::string_view> text = CatalogText(assignment.catalog_name);
  if (const std::optional<Diagnostic> fault = DiagnosticOf(text.status())) {
    return BadInput(node->source.PlaceAt(), fault->cause, fault->fix);
  }
  ATWOOD_ASSIGN_OR_RETURN(assignment.model, ReadModel(*text, assignment.catalog_name));
  assignment.model = WithLagrangian(assignment.model);
  assignment.model.lenient = true;
  return absl::OkStatus();
}

absl::StatusOr<Variation> ReadVariation(const YamlNode& node, const Model& model) {
  Variation variation{.key = node.key};
  ATWOOD_ASSIGN_OR_RETURN(variation.name, assignment_internal::ValueName(node.key, model));
  if (model.sizes.contains(variation.name)) {
    return BadInput(
        node.key.PlaceAt(),
        Quoted(variation.name) + " is a size of the model's families, so it cannot vary",
        "every student has the same coordinates; vary another parameter");
  }
  ATWOOD_RETURN_IF_ERROR(AsMap(&node, "a range", "{from: 1 kg, to: 2 kg, step: 0.1 kg}").status());
  ATWOOD_RETURN_IF_ERROR(CheckKeys(node, {"from", "to", "step"}));
  if (node.Find("from") == nullptr || node.Find("to") == nullptr) {
    return BadInput(node.key.PlaceAt(), absl::StrCat("the range of ", Quoted(variation.name),
                                                     " needs `from` and `to`"));
  }
  ATWOOD_ASSIGN_OR_RETURN(variation.from, AsText(*node.Find("from"), "`from`"));
  ATWOOD_ASSIGN_OR_RETURN(variation.to, AsText(*node.Find("to"), "`to`"));
  if (const YamlNode* step = node.Find("step")) {
    ATWOOD_ASSIGN_OR_RETURN(variation.step, AsText(*step, "`step`"));
  }
  return variation;
}

absl::Status ReadVariations(const YamlNode& root, Assignment& assignment) {
  ATWOOD_ASSIGN_OR_RETURN(assignment.seed, assignment_internal::ProseAt(root, "seed"));
  ATWOOD_ASSIGN_OR_RETURN(const auto items,
                          AsMap(root.Find("vary"), "`vary`", "vary: {m: {from: 1 kg, to: 2 kg}}"));
  for (const YamlNode& item : items) {
    ATWOOD_ASSIGN_OR_RETURN(Variation variation, ReadVariation(item, assignment.model));
    if (std::ranges::count(assignment.vary, variation.name, &Variation::name) > 0) {
      return BadInput(item.key.PlaceAt(), "the key " + Quoted(variation.name) + " is repeated");
    }
    assignment.vary.push_back(std::move(variation));
  }
  if (items.empty() || !assignment.seed.empty()) return absl::OkStatus();
  return BadInput(root.Find("vary")->key.PlaceAt(), "`vary` needs a `seed`",
                  "add one, as in `seed: spring-term`, and keep it for as long as the class runs");
}

// Turns `true` into the name of the only `lagrangian` part, and `false` into none.
absl::Status ResolveFollowThrough(const SourceText& written, absl::Span<const Part> parts,
                                  std::string& name) {
  std::vector<std::string> lagrangians;
  for (const Part& part : parts) {
    if (part.kind == PartKind::kLagrangian) lagrangians.push_back(part.name);
  }
  if (std::ranges::count(lagrangians, name) > 0) return absl::OkStatus();
  const std::string word = absl::AsciiStrToLower(name);
  if (word == "false" || (word == "true" && lagrangians.size() == 1)) {
    name = word == "true" ? lagrangians.front() : "";
    return absl::OkStatus();
  }
  return BadInput(written.PlaceAt(), "`follow_through` must name a part of kind `lagrangian`",
                  "the assignment has " + (lagrangians.empty() ? "none" : QuotedList(lagrangians)));
}

absl::Status ReadParts(const YamlNode& root, Assignment& assignment) {
  constexpr absl::string_view kExample = "parts: {motion: {kind: equations}}";
  const YamlNode* node = root.Find("parts");
  ATWOOD_ASSIGN_OR_RETURN(const auto items, AsMap(node, "`parts`", kExample));
  if (items.empty()) {
    return BadInput(root.source.PlaceAt(), "the assignment has no `parts`",
                    "list them, as in " + Quoted(kExample));
  }
  if (items.size() > kMaxParts) {
    return BadInput(node->key.PlaceAt(),
                    absl::StrCat("an assignment may have at most ", kMaxParts, " parts"));
  }
  Part common;
  ATWOOD_RETURN_IF_ERROR(
      assignment_internal::ReadSharedKeys(root, assignment.model, common, assignment.hide));
  for (const YamlNode& item : items) {
    ATWOOD_ASSIGN_OR_RETURN(
        assignment.parts.emplace_back(),
        assignment_internal::ReadPart(item, assignment.model, common, assignment.hide));
  }
  for (size_t i = 0; i < items.size(); ++i) {
    if (const YamlNode* written = items[i].Find("follow_through")) {
      ATWOOD_RETURN_IF_ERROR(ResolveFollowThrough(written->source, assignment.parts,
                                                  assignment.parts[i].follow_through));
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status PlacedAt(const Place& place, const absl::Status& status) {
  const std::optional<Diagnostic> fault = DiagnosticOf(status);
  return fault ? BadInput(place, fault->cause, fault->fix) : status;
}

bool Assignment::Hides(absl::string_view name) const { return std::ranges::count(hide, name) > 0; }

absl::StatusOr<Assignment> ReadAssignment(absl::string_view text, absl::string_view file_name) {
  Assignment assignment{.file_name = std::string(file_name)};
  if (text.size() > kMaxAssignmentBytes) {
    return BadInput({assignment.file_name},
                    absl::StrCat("the assignment is too large: the limit is ",
                                 kMaxAssignmentBytes / 1024, " KiB of text"));
  }
  ATWOOD_ASSIGN_OR_RETURN(const YamlNode root, ReadYaml(text, file_name));
  if (root.kind != YamlNode::Kind::kMap || root.Find("coordinates") != nullptr ||
      root.Find("bodies") != nullptr) {
    return BadInput({assignment.file_name, 1, 1},
                    root.kind == YamlNode::Kind::kNull ? "the assignment is empty"
                    : root.kind == YamlNode::Kind::kMap
                        ? "this is a model, not an assignment"
                        : "an assignment must hold `key: value` pairs",
                    "an assignment has at least `model` and `parts`");
  }
  ATWOOD_RETURN_IF_ERROR(CheckKeys(
      root, {"title", "description", "model", "seed", "vary", "hide", "show", "assume", "parts"}));
  ATWOOD_ASSIGN_OR_RETURN(assignment.title, assignment_internal::ProseAt(root, "title"));
  ATWOOD_ASSIGN_OR_RETURN(assignment.description,
                          assignment_internal::ProseAt(root, "description"));
  for (const auto stage : {&ReadItsModel, &ReadVariations, &ReadParts}) {
    ATWOOD_RETURN_IF_ERROR(stage(root, assignment));
  }
  return assignment;
}

}  // namespace atwood
