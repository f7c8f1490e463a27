#include "server/api/systems.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "core/formula/diagnostic.h"
#include "core/model/catalog.h"
#include "core/model/model.h"

namespace atwood::server {
namespace {

absl::StatusOr<std::shared_ptr<const System>> Compile(absl::string_view text,
                                                      absl::string_view file_name) {
  ATWOOD_ASSIGN_OR_RETURN(Model model, ReadModel(text, file_name));
  return System::Compile(std::move(model));
}

}  // namespace

Systems::Systems(Metrics& metrics) : metrics_(metrics) {
  for (const CatalogFile& file : Catalog()) catalog_.try_emplace(file.name);
}

absl::StatusOr<std::shared_ptr<const System>> Systems::Get(const v1::ModelSource& source) {
  if (source.file_name().size() > kMaxFileNameBytes) {
    return BadInput({}, absl::StrCat("`model.file_name` has ", source.file_name().size(),
                                     " bytes, and the limit is ", kMaxFileNameBytes));
  }
  if (source.has_catalog_name()) return FromCatalog(source.catalog_name());
  if (!source.has_text()) {
    return BadInput({}, "the request names no model", "set `model.catalog_name` or `model.text`");
  }
  auto system = Compile(source.text(), source.file_name().empty() ? "model" : source.file_name());
  if (system.ok()) metrics_.ModelCompiled("text");
  return system;
}

absl::StatusOr<std::shared_ptr<const System>> Systems::FromCatalog(absl::string_view name) {
  ATWOOD_ASSIGN_OR_RETURN(const absl::string_view text, CatalogText(name));
  Entry& entry = catalog_.at(name);
  std::call_once(entry.compiled, [&] {
    entry.system = Compile(text, name);
    metrics_.ModelCompiled("catalog");
  });
  return entry.system;
}

}  // namespace atwood::server
