#include "core/grading/assignment/assignment.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "core/grading/assignment/part_reader.h"
#include "core/grading/presentation/markup/image.h"
#include "core/model/catalog.h"
#include "core/model/reader/model_reader.h"
#include "core/model/reader/still_model.h"
#include "core/yaml/yaml_tree.h"

namespace atwood {
namespace {

absl::Status ReadItsModel(const YamlNode& root, Assignment& assignment) {
  const YamlNode* node = root.Find("model");
  if (node == nullptr) {
    ATWOOD_ASSIGN_OR_RETURN(assignment.model, ReadStillModel(root, assignment.file_name));
    return absl::OkStatus();
  }
  for (const char* key : {"parameters", "define", "drawing"}) {
    if (const YamlNode* stray = root.Find(key)) {
      return BadInput(stray->key.PlaceAt(), Quoted(key) + " cannot stand beside `model`",
                      "put it inside a model that is written in place");
    }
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
  if (root.Find("seed") != nullptr) {
    ATWOOD_ASSIGN_OR_RETURN(assignment.seed, assignment_internal::ProseAt(root, "seed"));
  }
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
absl::Status ResolveFollowThrough(const SourceText& written, const Assignment& assignment,
                                  std::string& name) {
  std::vector<std::string> lagrangians;
  for (const Part& part : assignment.parts) {
    if (part.kind == PartKind::kLagrangian) lagrangians.push_back(part.name);
  }
  if (std::ranges::count(lagrangians, assignment.Qualified(name)) > 0) {
    name = assignment.Qualified(name);
  }
  if (std::ranges::count(lagrangians, name) > 0) return absl::OkStatus();
  const std::string word = absl::AsciiStrToLower(name);
  if (word == "false" || (word == "true" && lagrangians.size() == 1)) {
    name = word == "true" ? lagrangians.front() : "";
    return absl::OkStatus();
  }
  return BadInput(written.PlaceAt(), "`follow_through` must name a part of kind `lagrangian`",
                  absl::StrCat(assignment.name.empty() ? "the assignment" : "this problem", " has ",
                               lagrangians.empty() ? "none" : QuotedList(lagrangians)));
}

absl::Status ReadParts(const YamlNode& root, Assignment& assignment) {
  constexpr absl::string_view kExample = "parts: {motion: {kind: equations}}";
  const YamlNode* node = root.Find("parts");
  ATWOOD_ASSIGN_OR_RETURN(const auto items, AsMap(node, "`parts`", kExample));
  if (items.empty()) {
    return BadInput(root.source.PlaceAt(),
                    assignment.name.empty()
                        ? "the assignment has no `parts`"
                        : "the problem " + Quoted(assignment.name) + " has no `parts`",
                    "list them, as in " + Quoted(kExample));
  }
  if (items.size() > kMaxParts) {
    return BadInput(node->key.PlaceAt(),
                    absl::StrCat("a problem may have at most ", kMaxParts, " parts"));
  }
  Part common;
  ATWOOD_RETURN_IF_ERROR(
      assignment_internal::ReadSharedKeys(root, assignment.model, common, assignment.hide));
  for (const YamlNode& item : items) {
    ATWOOD_ASSIGN_OR_RETURN(
        assignment.parts.emplace_back(),
        assignment_internal::ReadPart(item, assignment.model, common, assignment.hide));
    assignment.parts.back().name = assignment.Qualified(assignment.parts.back().name);
  }
  for (size_t i = 0; i < items.size(); ++i) {
    if (const YamlNode* written = items[i].Find("follow_through")) {
      ATWOOD_RETURN_IF_ERROR(
          ResolveFollowThrough(written->source, assignment, assignment.parts[i].follow_through));
    }
  }
  return absl::OkStatus();
}

// A file must lie in the sheet's folder or under it, so that a sheet cannot have another sent.
absl::Status CheckFigureName(const SourceText& name) {
  if (!absl::EndsWithIgnoreCase(name.text, ".png") &&
      !absl::EndsWithIgnoreCase(name.text, ".svg")) {
    return BadInput(name.PlaceAt(), Quoted(name.text) + " cannot be a figure",
                    "write `drawing`, or the name of a file that ends in .png or .svg");
  }
  constexpr size_t kMostBytes = 255;
  bool inside = name.text.size() <= kMostBytes && !absl::StrContains(name.text, '\\') &&
                std::ranges::none_of(name.text, absl::ascii_iscntrl);
  for (const absl::string_view step : absl::StrSplit(name.text, '/')) {
    inside = inside && !step.empty() && step != "..";
  }
  if (inside) return absl::OkStatus();
  return BadInput(name.PlaceAt(), "a figure must lie in the sheet's folder, or in one under it",
                  "copy it there, and name it as in `figures/loop.svg`");
}

absl::Status ReadDrawnFigure(const YamlNode& node, const Model& model, FigureSource& figure) {
  ATWOOD_ASSIGN_OR_RETURN(const auto values, AsMap(node.Find("at"), "`at`", "at: {theta: 30 deg}"));
  for (const YamlNode& item : values) {
    WrittenValue& value = figure.at.emplace_back(WrittenValue{.key = item.key});
    ATWOOD_ASSIGN_OR_RETURN(value.name, assignment_internal::ValueName(item.key, model));
    ATWOOD_ASSIGN_OR_RETURN(value.value, AsText(item, "a value"));
  }
  if (node.Find("labels") == nullptr) return absl::OkStatus();
  ATWOOD_ASSIGN_OR_RETURN(const auto labels, assignment_internal::ListAt(node, "labels"));
  figure.labels.emplace();
  for (const SourceText& label : labels) {
    ATWOOD_ASSIGN_OR_RETURN(std::string name, assignment_internal::ValueName(label, model));
    figure.labels->push_back({std::move(name), label});
  }
  return absl::OkStatus();
}

// `figure: NAME` with `alt` beside it, or a map. That is a drawing unless it has `file` or `svg`.
absl::Status ReadFigure(const YamlNode& root, Assignment& assignment) {
  constexpr char kFix[] = "write it as in `figure: {file: loop.svg, alt: A track with a loop}`";
  const YamlNode *node = root.Find("figure"), *alt = root.Find("alt");
  if (node == nullptr) {
    return alt == nullptr ? absl::OkStatus()
                          : BadInput(alt->key.PlaceAt(), "`alt` needs a `figure`", kFix);
  }
  const bool is_map = node->kind == YamlNode::Kind::kMap;
  const YamlNode *name = is_map ? node->Find("file") : node, *svg = node->Find("svg");
  FigureSource& figure = assignment.figure.emplace();
  figure.name = {svg != nullptr ? "svg" : "drawing", node->key.file, node->key.file_offset};
  if (name != nullptr) {
    ATWOOD_ASSIGN_OR_RETURN(figure.name, AsText(*name, "`figure`"));
  }
  if (is_map) {
    std::vector<std::string> keys = {"file", "svg", "alt", "at", "labels"};
    ATWOOD_RETURN_IF_ERROR(assignment_internal::CheckTextsAreWhole(*node, keys));
    if (!figure.is_drawing()) keys = {name != nullptr ? "file" : "svg", "alt"};
    ATWOOD_RETURN_IF_ERROR(CheckKeys(*node, keys));
  }
  ATWOOD_ASSIGN_OR_RETURN(
      figure.alt, assignment_internal::ProseAt(node->Find("alt") != nullptr ? *node : root, "alt"));
  if (figure.is_drawing()) return ReadDrawnFigure(*node, assignment.model, figure);
  if (svg != nullptr) {
    ATWOOD_ASSIGN_OR_RETURN(const SourceText text, assignment_internal::AsMarkdown(*svg, "`svg`"));
    ATWOOD_RETURN_IF_ERROR(figure.SetImage(text.text));
  } else {
    ATWOOD_RETURN_IF_ERROR(CheckFigureName(figure.name));
  }
  if (!figure.alt.empty()) return absl::OkStatus();
  return BadInput(node->key.PlaceAt(), "the figure needs `alt`, for readers who cannot see it",
                  kFix);
}

absl::Status ReadTexts(const YamlNode& root, Assignment& assignment) {
  for (const char* key : {"coordinates", "lagrangian", "initial"}) {
    if (const YamlNode* stray = root.Find(key)) {
      return BadInput(stray->key.PlaceAt(), Quoted(key) + " belongs to a model",
                      "indent it under `model`");
    }
  }
  std::vector<std::string> keys = {"title",   "description", "model",  "parameters", "define",
                                   "drawing", "figure",      "alt",    "seed",       "vary",
                                   "hide",    "show",        "assume", "parts",      "solution"};
  if (assignment.name.empty()) keys.emplace_back("problems");
  ATWOOD_RETURN_IF_ERROR(assignment_internal::CheckTextsAreWhole(root, keys));
  ATWOOD_RETURN_IF_ERROR(CheckKeys(root, keys));
  ATWOOD_ASSIGN_OR_RETURN(assignment.title, assignment_internal::ProseAt(root, "title"));
  ATWOOD_ASSIGN_OR_RETURN(assignment.description,
                          assignment_internal::MarkdownAt(root, "description"));
  ATWOOD_ASSIGN_OR_RETURN(assignment.solution, assignment_internal::MarkdownAt(root, "solution"));
  return absl::OkStatus();
}

}  // namespace

absl::Status PlacedAt(const Place& place, const absl::Status& status) {
  const std::optional<Diagnostic> fault = DiagnosticOf(status);
  return fault ? BadInput(place, fault->cause, fault->fix) : status;
}

absl::Status FigureSource::SetImage(absl::string_view bytes) {
  absl::StatusOr<Image> image = ReadImage(bytes);
  if (!image.ok()) return PlacedAt(name.PlaceAt(), image.status());
  media_type = std::move(image->media_type);
  content = std::move(image->content);
  return absl::OkStatus();
}

bool Assignment::Hides(absl::string_view name) const { return std::ranges::count(hide, name) > 0; }

std::string Assignment::Qualified(absl::string_view own) const {
  return absl::StrCat(name, name.empty() ? "" : ".", own);
}

absl::Status assignment_internal::ReadProblem(const YamlNode& map, Assignment& problem) {
  for (const auto stage : {&ReadTexts, &ReadItsModel, &ReadFigure, &ReadVariations, &ReadParts}) {
    ATWOOD_RETURN_IF_ERROR(stage(map, problem));
  }
  return absl::OkStatus();
}

}  // namespace atwood
