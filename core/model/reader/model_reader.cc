#include "core/model/reader/model_reader.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "core/formula/graph/derivative.h"
#include "core/formula/parse/parser.h"
#include "core/formula/tokens/lexer.h"
#include "core/model/dimension_check.h"
#include "core/model/families/families.h"
#include "core/model/inertia_check.h"
#include "core/model/reader/body_reader.h"
#include "core/model/reader/column_reader.h"
#include "core/model/reader/component_check.h"
#include "core/model/reader/drawing_reader.h"
#include "core/model/reader/hamiltonian_reader.h"
#include "core/model/reader/particle_reader.h"
#include "core/model/reader/still_model.h"
#include "core/model/reader/variable_mass.h"
#include "core/model/values.h"
#include "core/yaml/open_quotes.h"
#include "core/yaml/yaml_tree.h"

namespace atwood {
namespace reader_internal {
namespace {

class ModelReader : private Reading {
 public:
  ModelReader(const YamlNode& file, Model& result, bool prefer_lagrangian = false)
      : Reading(file, result), prefer_lagrangian_(prefer_lagrangian) {}

  absl::Status Read() {
    for (const auto stage :
         {&ModelReader::ReadOutline, &ModelReader::ReadParameters, &ModelReader::ReadCoordinates,
          &ModelReader::DeclareConstraints, &ModelReader::DeclareFrictions,
          &ModelReader::DeclareDefinitions, &ModelReader::DeclareColumns,
          &ModelReader::ReadDefinitions, &ModelReader::ReadMasses, &ModelReader::ReadLagrangian,
          &ModelReader::ReadForces, &ModelReader::ReadConstraints, &ModelReader::ReadFrictions,
          &ModelReader::ReadColumns, &ModelReader::ReadStops, &ModelReader::ReadEvents,
          &ModelReader::ReadStart, &ModelReader::ReadPresets, &ModelReader::ReadPicture}) {
      const absl::Status status = (this->*stage)();
      if (g.exhausted()) return TooLarge(model);
      ATWOOD_RETURN_IF_ERROR(status);
    }
    ATWOOD_ASSIGN_OR_RETURN(const Values values, CheckValues(model));
    ATWOOD_RETURN_IF_ERROR(CheckInertias(model, values));
    model.notices = NoticesOnComponents(model);
    if (!mass_notice_) mass_notice_ = NoticeOnWrittenMass(model, written_);
    if (mass_notice_) model.notices.push_back(*mass_notice_);
    std::ranges::move(NoticesOnDimensions(model), std::back_inserter(model.notices));
    return absl::OkStatus();
  }

  absl::Status ReadStill() {
    DeclareTime();
    ATWOOD_RETURN_IF_ERROR(ReadParameters());
    ATWOOD_ASSIGN_OR_RETURN(const auto entries, Declare("define", "a definition", "I: m*R^2/2"));
    for (const WrittenValue& entry : entries) definitions.push_back(Defining(entry));
    ATWOOD_ASSIGN_OR_RETURN(model.definitions, ReadTogether(definitions));
    ATWOOD_RETURN_IF_ERROR(ReadPicture());
    if (g.exhausted()) return TooLarge(model);
    ATWOOD_RETURN_IF_ERROR(CheckValues(model).status());
    model.notices = NoticesOnDimensions(model);
    return absl::OkStatus();
  }

  // After Read, the left side minus the right of an equation that is not in the file.
  absl::StatusOr<Expr> ReadSurface(const SourceText& source) {
    const absl::StatusOr<Relation> relation = ParseRelation(source, {"a surface"}, scope, g);
    if (g.exhausted()) return BadInput({}, "it is too large");
    ATWOOD_RETURN_IF_ERROR(relation.status());
    if (relation->kind != Relation::Kind::kEqual) {
      return BadInput({}, "it must be an equation, not an inequality",
                      "write `left = right`, and give a direction to count one way only");
    }
    const Expr difference = relation->Margin(g);
    if (!g.IsConstant(difference)) return difference;
    return BadInput({}, "nothing in it changes, so it is never crossed",
                    "use a coordinate, a rate or `t`");
  }

 private:
  // The entries of a section, each of which declares a name for formulas to use.
  absl::StatusOr<std::vector<WrittenValue>> Declare(absl::string_view key, absl::string_view kind,
                                                    absl::string_view example) {
    ATWOOD_ASSIGN_OR_RETURN(const Items items, Section(key, example));
    std::vector<WrittenValue> entries;
    for (const YamlNode& item : items) {
      ATWOOD_ASSIGN_OR_RETURN(const std::string name, names.Declare(item.key, kind));
      ATWOOD_ASSIGN_OR_RETURN(const SourceText value, AsText(item, Quoted(name)));
      entries.push_back({name, item.key, value});
    }
    return entries;
  }

  absl::Status ReadOutline() {
    if (root.kind != YamlNode::Kind::kMap) {
      return BadInput({model.file_name, 1, 1},
                      root.kind == YamlNode::Kind::kNull ? "the model is empty"
                                                         : "a model must hold `key: value` pairs",
                      "it needs at least `coordinates`, `lagrangian` and `initial`");
    }
    ATWOOD_RETURN_IF_ERROR(
        CheckKeys(root, {"title",      "description", "parameters",  "coordinates", "define",
                         "lagrangian", "kinetic",     "potential",   "particles",   "gravity",
                         "forces",     "dissipation", "constraints", "initial",     "duration",
                         "stop",       "events",      "outputs",     "invariants",  "presets",
                         "drawing",    "friction",    "bodies",      "hamiltonian", "indices"}));
    for (const auto& [key, field] :
         {std::pair("title", &model.title), std::pair("description", &model.description)}) {
      if (const YamlNode* node = root.Find(key)) {
        ATWOOD_ASSIGN_OR_RETURN(const SourceText source, AsText(*node, Quoted(key)));
        *field = std::string(absl::StripAsciiWhitespace(source.text));
      }
    }
    DeclareTime();
    return absl::OkStatus();
  }

  void DeclareTime() {
    model.time = g.Symbol("t", kTime);
    scope.Define("t", model.time);
    scope.SetRate(model.time, g.Number(1));
    for (const char* word : {"energy_drift", "duration", "stop"}) {
      scope.Forbid(word, Quoted(word) + " cannot be used in a formula");
    }
  }

  absl::Status ReadParameters() {
    ATWOOD_ASSIGN_OR_RETURN(model.parameters, Declare("parameters", "a parameter", "m: 2 kg"));
    for (const WrittenValue& parameter : model.parameters) {
      model.parameter_symbols.push_back(g.Symbol(parameter.name, kParameter));
      scope.Define(parameter.name, model.parameter_symbols.back());
    }
    return absl::OkStatus();
  }

  absl::Status ReadCoordinates() {
    const YamlNode* node = root.Find("coordinates");
    ATWOOD_ASSIGN_OR_RETURN(const Items items,
                            AsList(node, "`coordinates`", "coordinates: [r, theta]"));
    if (items.empty() && root.Find("bodies") == nullptr) {
      return BadInput((node != nullptr ? node : &root)->source.PlaceAt(),
                      "the model has no `coordinates`",
                      "list them, as in `coordinates: [r, theta]`");
    }
    if (items.size() > kMaxCoordinates) {
      return BadInput(node->source.PlaceAt(),
                      absl::StrCat("a model may have at most ", kMaxCoordinates,
                                   " coordinates, not ", items.size()));
    }
    for (const YamlNode& item : items) {
      ATWOOD_ASSIGN_OR_RETURN(const SourceText key, AsText(item, "a coordinate"));
      ATWOOD_ASSIGN_OR_RETURN(const std::string name, names.Declare(key, "a coordinate"));
      ATWOOD_RETURN_IF_ERROR(AddCoordinate(name, key));
      scope.Define(name, model.coordinates.back().position);
      coordinate_names_.push_back(name);
    }
    return absl::OkStatus();
  }

  absl::Status DeclareConstraints() {
    ATWOOD_ASSIGN_OR_RETURN(constraint_nodes_, Section("constraints", "rod: l = sqrt(x^2 + y^2)"));
    for (const YamlNode& node : constraint_nodes_) {
      if (model.constraints.size() == kMaxConstraints) {
        return BadInput(node.key.PlaceAt(),
                        absl::StrCat("a model may have at most ", kMaxConstraints, " constraints"));
      }
      ATWOOD_ASSIGN_OR_RETURN(const std::string name, names.Declare(node.key, "a constraint"));
      model.constraints.push_back({name, node.key, g.Symbol(name, kAuxiliary)});
      scope.Define(name, model.constraints.back().force);
    }
    return absl::OkStatus();
  }

  absl::Status DeclareFrictions() {
    ATWOOD_ASSIGN_OR_RETURN(friction_nodes_, Section("friction", "grip: {slip: x', kinetic: F}"));
    for (const YamlNode& node : friction_nodes_) {
      if (model.frictions.size() == kMaxFrictions) {
        return BadInput(node.key.PlaceAt(),
                        absl::StrCat("a model may have at most ", kMaxFrictions, " frictions"));
      }
      ATWOOD_ASSIGN_OR_RETURN(const std::string name, names.Declare(node.key, "a friction"));
      Friction& friction = model.frictions.emplace_back(Friction{name, node.key});
      const YamlNode* slip = node.Find("slip");
      std::vector<std::string> columns = {name};
      if (slip != nullptr && slip->items.size() == 2) columns = {name + "_1", name + "_2"};
      for (const std::string& column : columns) {
        SourceText key = node.key;
        key.text = column;
        if (column != name) ATWOOD_RETURN_IF_ERROR(names.Declare(key, "a friction").status());
        scope.Define(column, friction.forces.emplace_back(g.Symbol(column, kAuxiliary)));
      }
    }
    return absl::OkStatus();
  }

  absl::Status DeclareDefinitions() {
    ATWOOD_ASSIGN_OR_RETURN(const auto entries, Declare("define", "a definition", "y: l - x"));
    for (const WrittenValue& entry : entries) definitions.push_back(Defining(entry));
    ATWOOD_RETURN_IF_ERROR(DeclareBodies(*this));
    if (!model.coordinates.empty()) return absl::OkStatus();
    return BadInput(root.source.PlaceAt(), "the model has no `coordinates`",
                    "list them, as in `coordinates: [theta]`, or give a body `orientation: free`");
  }

  absl::Status DeclareColumns() { return columns_.Declare(); }

  absl::Status ReadDefinitions() {
    ATWOOD_RETURN_IF_ERROR(ReadHamiltonian(*this, prefer_lagrangian_));
    ATWOOD_ASSIGN_OR_RETURN(model.definitions, ReadTogether(definitions));
    return absl::OkStatus();
  }

  absl::Status ReadMasses() {
    ATWOOD_RETURN_IF_ERROR(ReadParticles(*this, mass_notice_));
    return ReadBodies(*this);
  }

  absl::Status ReadLagrangian() {
    if (root.Find("hamiltonian") == nullptr) ATWOOD_RETURN_IF_ERROR(SumLagrangian());
    model.energy = EnergyOf(model);
    return absl::OkStatus();
  }

  absl::Status SumLagrangian() {
    bool given = root.Find("particles") != nullptr || !model.bodies.empty();
    for (const auto& [key, label, part] :
         {std::tuple("lagrangian", "L", &model.unsplit), std::tuple("kinetic", "T", &model.kinetic),
          std::tuple("potential", "V", &model.potential)}) {
      ATWOOD_ASSIGN_OR_RETURN(const Expr formula,
                              formulas.Formula(root.Find(key), {Quoted(key), kOfState, label}));
      *part = g.Add(*part, formula);
      if (part != &model.potential) written_ = g.Add(written_, formula);
      given = given || root.Find(key) != nullptr;
    }
    if (!given) {
      return BadInput(root.source.PlaceAt(), "the model has no Lagrangian",
                      "give `lagrangian`, or `kinetic` and `potential`, or `particles` or "
                      "`bodies`, or `hamiltonian`");
    }
    model.lagrangian = g.Sub(g.Add(model.unsplit, model.kinetic), model.potential);
    return absl::OkStatus();
  }

  // The one of `known` that `key` names. They are coordinates, and if `or_rate` other start values.
  absl::StatusOr<std::string> CoordinateName(const SourceText& key,
                                             const std::vector<std::string>& known,
                                             bool or_rate) const {
    const std::string plain = PlainName(key.text).value_or(key.text);
    const std::optional<std::string> name = Respell(plain, known);
    if (name && std::ranges::count(known, *name) > 0) return *name;
    if (or_rate && (model.canonical || !model.stand_ins.empty())) {
      return BadInput(key.PlaceAt(), Quoted(key.text) + " is not an initial value of this model",
                      "it starts from " + QuotedList(known));
    }
    std::string fix = DidYouMean(plain, known);
    if (key.text.find(':') != std::string::npos) fix = "put a space after the colon";
    if (NumberLength(key.text) > 0) fix = "write decimals with a point";
    return BadInput(
        key.PlaceAt(),
        absl::StrCat(Quoted(key.text), " is not a coordinate", or_rate ? " or a rate" : ""),
        !fix.empty()                ? fix
        : coordinate_names_.empty() ? "give the body a `torque`"
                                    : "the coordinates are " + QuotedList(coordinate_names_));
  }

  // The entries of a section whose keys are coordinates or rates, each at most once.
  absl::StatusOr<std::vector<WrittenValue>> ByCoordinate(absl::string_view key, bool or_rate,
                                                         absl::string_view example) const {
    ATWOOD_ASSIGN_OR_RETURN(const Items items, Section(key, example));
    const std::vector<std::string> known = or_rate ? StartNames(model) : coordinate_names_;
    std::vector<WrittenValue> entries;
    for (const YamlNode& item : items) {
      ATWOOD_ASSIGN_OR_RETURN(const std::string name, CoordinateName(item.key, known, or_rate));
      ATWOOD_ASSIGN_OR_RETURN(const SourceText value, AsText(item, Quoted(name)));
      if (std::ranges::count(entries, name, &WrittenValue::name) > 0) {
        return BadInput(item.key.PlaceAt(), absl::StrCat("the key ", Quoted(name), " is repeated"));
      }
      entries.push_back({name, item.key, value});
    }
    return entries;
  }

  absl::Status ReadForces() {
    ATWOOD_ASSIGN_OR_RETURN(const auto forces, ByCoordinate("forces", false, "x: -b*x'"));
    for (const WrittenValue& force : forces) {
      ATWOOD_ASSIGN_OR_RETURN(const Expr formula,
                              ParseFormula(force.value, {"a force", kOfState}, scope, g));
      Expr& total = std::ranges::find(model.coordinates, force.name, &Coordinate::name)->force;
      total = g.Add(total, formula);
    }
    ATWOOD_ASSIGN_OR_RETURN(
        const Expr dissipation,
        formulas.Formula(root.Find("dissipation"), {"`dissipation`", kOfState, "F"}));
    AddForces(Gradient(g, g.Neg(dissipation), EachCoordinate(model, &Coordinate::rate)));
    return absl::OkStatus();
  }

  absl::Status ReadConstraints() {
    for (size_t k = 0; k < constraint_nodes_.size(); ++k) {
      ATWOOD_RETURN_IF_ERROR(formulas.ReadConstraint(constraint_nodes_[k], model.constraints[k]));
    }
    return absl::OkStatus();
  }

  absl::Status ReadFrictions() {
    for (size_t k = 0; k < friction_nodes_.size(); ++k) {
      ATWOOD_RETURN_IF_ERROR(formulas.ReadFriction(friction_nodes_[k], model, model.frictions[k]));
    }
    return absl::OkStatus();
  }

  absl::Status ReadColumns() { return columns_.Read(); }

  absl::Status ReadStops() {
    ATWOOD_ASSIGN_OR_RETURN(const Items items, Section("stop", "floor: y < 0"));
    for (const YamlNode& item : items) {
      ATWOOD_RETURN_IF_ERROR(names.DeclareLabel(item.key, "a stop").status());
      ATWOOD_ASSIGN_OR_RETURN(model.stops.emplace_back(), formulas.ReadStop(item));
    }
    return absl::OkStatus();
  }

  absl::Status ReadEvents() {
    ATWOOD_ASSIGN_OR_RETURN(const Items items, Section("events", "bottom: theta = 0"));
    for (const YamlNode& item : items) {
      ATWOOD_RETURN_IF_ERROR(names.DeclareLabel(item.key, "an event").status());
      ATWOOD_ASSIGN_OR_RETURN(model.events.emplace_back(), formulas.ReadEvent(item));
    }
    return absl::OkStatus();
  }

  absl::Status ReadStart() {
    ATWOOD_ASSIGN_OR_RETURN(model.initial, ByCoordinate("initial", true, "x: 1 m, x': 0 m/s"));
    const YamlNode* section = root.Find("initial");
    for (const Coordinate& q : model.coordinates) {
      if (q.start_position || std::ranges::count(model.initial, q.name, &WrittenValue::name) > 0)
        continue;
      return BadInput((section != nullptr ? section->key : q.key).PlaceAt(),
                      absl::StrCat("the coordinate ", Quoted(q.name), " has no initial value"),
                      absl::StrCat("add ", Quoted(q.name + ": 0"), " under `initial`"));
    }
    if (const YamlNode* node = root.Find("duration")) {
      ATWOOD_ASSIGN_OR_RETURN(const SourceText value, AsText(*node, "`duration`"));
      model.duration = WrittenValue{"duration", node->key, value};
    }
    return absl::OkStatus();
  }

  absl::Status ReadPresets() {
    ATWOOD_ASSIGN_OR_RETURN(const Items presets, Section("presets", "heavy: {m: 5 kg}"));
    for (const YamlNode& node : presets) {
      Preset& preset = model.presets.emplace_back();
      ATWOOD_ASSIGN_OR_RETURN(preset.name, ReadLabel(node.key, "a preset"));
      ATWOOD_ASSIGN_OR_RETURN(const Items items, AsMap(&node, "a preset", "heavy: {m: 5 kg}"));
      for (const YamlNode& item : items) {
        ATWOOD_ASSIGN_OR_RETURN(const SourceText value, AsText(item, Quoted(item.key.text)));
        preset.values.push_back(
            {PlainName(item.key.text).value_or(item.key.text), item.key, value});
      }
    }
    return absl::OkStatus();
  }

  absl::Status ReadPicture() {
    const YamlNode* section = root.Find("drawing");
    if (section == nullptr) return absl::OkStatus();
    ATWOOD_ASSIGN_OR_RETURN(Drawing drawing, ReadDrawing(*section, model, scope));
    drawing.graph.Compact();
    model.drawing = std::make_shared<const Drawing>(std::move(drawing));
    return absl::OkStatus();
  }

  const bool prefer_lagrangian_;
  std::vector<std::string> coordinate_names_;  // Those that the file lists.
  ColumnReader columns_{*this};
  Items constraint_nodes_, friction_nodes_;
  Expr written_;  // The sum of `lagrangian` and `kinetic`.
  std::optional<Diagnostic> mass_notice_;
};

// `root` with its families written out, for the sizes that `model` has chosen.
absl::StatusOr<YamlNode> WrittenOut(const YamlNode& root, Model& model) {
  ATWOOD_ASSIGN_OR_RETURN(Expansion expansion, ExpandFamilies(root, model.size_choice));
  model.sizes = std::move(expansion.sizes);
  model.presets_of_other_sizes = std::move(expansion.presets_of_other_sizes);
  return std::move(expansion.root);
}

// The tree of the text of `model`, which is yet to be read.
absl::StatusOr<YamlNode> TreeOf(Model& model) {
  ATWOOD_ASSIGN_OR_RETURN(YamlNode root, ReadYaml(model.text, model.file_name));
  ATWOOD_RETURN_IF_ERROR(CheckQuotes(root));
  if (HasFamilies(root)) return WrittenOut(root, model);
  return root;
}

// What `model` was read from, and nothing else.
Model Unread(const Model& model) {
  return {.file_name = model.file_name, .text = model.text, .size_choice = model.size_choice};
}

}  // namespace
}  // namespace reader_internal

absl::StatusOr<Model> ReadModel(absl::string_view text, absl::string_view file_name,
                                const SizeChoice& sizes) {
  if (text.size() > kMaxModelBytes) {
    return BadInput({std::string(file_name)}, absl::StrCat("the model is too large: the limit is ",
                                                           kMaxModelBytes / 1024, " KiB of text"));
  }
  Model model{.file_name = std::string(file_name),
              .text = std::string(text),
              .size_choice = sizes,
              .lenient = true};
  ATWOOD_ASSIGN_OR_RETURN(const YamlNode root, reader_internal::TreeOf(model));
  ATWOOD_RETURN_IF_ERROR(reader_internal::ModelReader(root, model).Read());
  ATWOOD_RETURN_IF_ERROR(CheckMeaning(model));
  model.lenient = false;
  return model;
}

absl::StatusOr<Model> ReadModel(const YamlNode& root, absl::string_view file_name,
                                bool prefer_lagrangian) {
  Model model{.file_name = std::string(file_name), .lenient = true};
  std::optional<YamlNode> plain;
  if (HasFamilies(root)) {
    ATWOOD_ASSIGN_OR_RETURN(plain, reader_internal::WrittenOut(root, model));
  }
  ATWOOD_RETURN_IF_ERROR(
      reader_internal::ModelReader(plain ? *plain : root, model, prefer_lagrangian).Read());
  return model;
}

absl::StatusOr<Model> ReadStillModel(const YamlNode& map, absl::string_view file_name) {
  Model model{.file_name = std::string(file_name), .lenient = true};
  ATWOOD_RETURN_IF_ERROR(reader_internal::ModelReader(map, model).ReadStill());
  return model;
}

absl::Status CheckMeaning(const Model& model) {
  ATWOOD_RETURN_IF_ERROR(reader_internal::CheckComponents(model));
  return CheckReadings(model);
}

Model AsWritten(const Model& model) {
  Model copy = reader_internal::Unread(model);
  const absl::StatusOr<YamlNode> root = reader_internal::TreeOf(copy);
  copy.graph.set_folding(Graph::Folding::kExact);
  if (!root.ok() || !reader_internal::ModelReader(*root, copy).Read().ok()) return model;
  copy.graph.set_folding(Graph::Folding::kRounded);
  return copy;
}

Model WithLagrangian(const Model& model) {
  if (!model.canonical) return model;
  Model copy = reader_internal::Unread(model);
  const absl::StatusOr<YamlNode> root = reader_internal::TreeOf(copy);
  if (!root.ok()) return model;
  return reader_internal::ModelReader(*root, copy, /*prefer_lagrangian=*/true).Read().ok() ? copy
                                                                                           : model;
}

absl::StatusOr<Model> WithSurface(const Model& model, absl::string_view surface,
                                  Direction direction) {
  if (surface.size() > kMaxModelBytes) {
    return BadInput({}, absl::StrCat("the section's surface is too long: the limit is ",
                                     kMaxModelBytes / 1024, " KiB of text"));
  }
  // A model does not keep the scope in which its formulas were read.
  Model copy = reader_internal::Unread(model);
  ATWOOD_ASSIGN_OR_RETURN(const YamlNode root, reader_internal::TreeOf(copy));
  reader_internal::ModelReader reader(root, copy);
  ATWOOD_RETURN_IF_ERROR(reader.Read());
  const absl::StatusOr<Expr> difference = reader.ReadSurface({std::string(surface)});
  if (const std::optional<Diagnostic> fault = DiagnosticOf(difference.status())) {
    return BadInput({},
                    absl::StrCat("in the section's surface ", Quoted(surface), ": ", fault->cause),
                    fault->fix);
  }
  ATWOOD_RETURN_IF_ERROR(difference.status());
  copy.events = {{"surface", {}, *difference, direction}};
  return copy;
}

}  // namespace atwood
