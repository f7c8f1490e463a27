// `atwood models` and `atwood derive`: the catalogue, and what one model holds and implies.

#include <string>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "client/cli/commands/commands.h"
#include "client/cli/connection/session.h"
#include "client/cli/output/derivation.h"
#include "client/cli/output/json.h"
#include "client/cli/output/report.h"
#include "client/cli/terminal/console.h"
#include "client/cli/terminal/text.h"

namespace atwood::cli::commands_internal {
namespace {

template <typename Element>
using List = google::protobuf::RepeatedPtrField<Element>;

absl::Status PrintCatalog(const ModelsOptions& options) {
  ATWOOD_ASSIGN_OR_RETURN(const Session session, OpenSession(options));
  const auto catalog = session.client.ListModels({}, session.call);
  if (!catalog.ok()) return Explained(catalog.status(), {});
  Rows rows = {{"NAME", "TITLE"}};
  for (const v1::CatalogEntry& model : catalog->models()) {
    rows.push_back({model.name(), model.title()});
  }
  return Print(Aligned(rows));
}

absl::StatusOr<v1::DescribeModelResponse> Describe(const ModelOptions& options, bool derive) {
  v1::DescribeModelRequest request;
  request.set_skip_derivation(!derive);
  ATWOOD_ASSIGN_OR_RETURN(const Session session, OpenSessionFor(options, request));
  auto model = session.client.DescribeModel(request, session.call);
  if (!model.ok()) return Explained(model.status(), request.model());
  return model;
}

// Each as it was written, and in SI units too where that says something more.
Rows QuantityRows(const List<v1::Quantity>& quantities) {
  Rows rows;
  for (const v1::Quantity& quantity : quantities) {
    const std::string in_si = WithUnit(quantity.value(), quantity.unit());
    const std::string& written = quantity.text().empty() ? in_si : quantity.text();
    double number = 0;
    const bool is_si = absl::SimpleAtod(written.substr(0, written.find(' ')), &number) &&
                       number == quantity.value();
    rows.push_back({quantity.name(), is_si ? written : absl::StrCat(written, " = ", in_si)});
  }
  return rows;
}

Rows PresetRows(const List<v1::Preset>& presets) {
  Rows rows;
  for (const v1::Preset& preset : presets) {
    rows.push_back({preset.name(), SettingsText(preset.settings())});
  }
  return rows;
}

Rows ColumnRows(const List<v1::Column>& columns) {
  Rows rows;
  for (const v1::Column& column : columns) {
    const std::string kind = EnumWord(v1::ColumnKind_Name(column.kind()), "COLUMN_KIND_");
    rows.push_back({column.name(), column.unit(), absl::StrReplaceAll(kind, {{"_", " "}})});
  }
  return rows;
}

Rows NameRows(const List<std::string>& names) {
  Rows rows;
  for (const std::string& name : names) rows.push_back({name});
  return rows;
}

std::string Details(const v1::DescribeModelResponse& model) {
  std::string text = Paragraph(model.title().empty() ? "Untitled model" : model.title());
  if (!model.description().empty()) absl::StrAppend(&text, "\n", Paragraph(model.description()));
  Rows duration;
  if (model.has_duration()) duration.push_back({WithUnit(model.duration(), "s")});
  return absl::StrCat(
      text, Section("Parameters", QuantityRows(model.parameters())),
      Section("Start", QuantityRows(model.initial_values())), Section("Duration", duration),
      Section("Presets", PresetRows(model.presets())), Section("Stops", NameRows(model.stops())),
      Section("Events", NameRows(model.events())), Section("Columns", ColumnRows(model.columns())));
}

}  // namespace

absl::Status ModelsCommand(const ModelsOptions& options) {
  if (!options.model) return PrintCatalog(options);
  ATWOOD_ASSIGN_OR_RETURN(const auto model, Describe(options, /*derive=*/false));
  if (!options.yaml) return Print(Details(model));
  return Print(OutputIsTerminal() ? Printable(model.text()) : model.text());
}

absl::Status DeriveCommand(const DeriveOptions& options) {
  ATWOOD_ASSIGN_OR_RETURN(const auto model, Describe(options, /*derive=*/true));
  if (model.derivation_withheld()) {
    return absl::PermissionDeniedError(
        "the model is sound, but this server keeps derived equations from your role; `atwood run` "
        "and the instruments still work");
  }
  Remark(Notes(model.derivation().notices()));
  if (options.format == "json") return Print(Dump(MessageJson(model.derivation())) + "\n");
  return Print(Printable(options.format == "latex"
                             ? DerivationLatex(model.derivation())
                             : DerivationText(model.title(), model.derivation())));
}

}  // namespace atwood::cli::commands_internal
