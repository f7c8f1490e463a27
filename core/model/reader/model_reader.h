// Reads a model file into a checked Model.

#ifndef ATWOOD_CORE_MODEL_READER_MODEL_READER_H_
#define ATWOOD_CORE_MODEL_READER_MODEL_READER_H_

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "core/model/model.h"

namespace atwood {

struct YamlNode;

// Reads YAML or JSON. A fault gives INVALID_ARGUMENT with a Diagnostic that names `file_name`.
// `sizes` replaces the sizes of its families.
absl::StatusOr<Model> ReadModel(absl::string_view text, absl::string_view file_name,
                                const SizeChoice& sizes = {});
// The same for a model that is part of a larger file. It is lenient, and has no text, so
// WithSurface refuses it. `prefer_lagrangian` does what WithLagrangian would.
absl::StatusOr<Model> ReadModel(const YamlNode& root, absl::string_view file_name,
                                bool prefer_lagrangian = false);

// Refuses a model that reads one way and was most likely meant in another. See CheckReadings and
// CheckComponents.
absl::Status CheckMeaning(const Model& model);

// `model` read again, with any arithmetic on bare numbers that would round left undone. One that
// has no text, or that is too large that way, stays as it is.
Model AsWritten(const Model& model);

// A canonical `model` read again, and turned into its Lagrangian, with the momenta as stand-ins and
// outputs. One that has no text, or whose Hamiltonian is not quadratic in them, stays as it is.
Model WithLagrangian(const Model& model);

// `model` read again, with `surface` as its only event. That is an equation which may use whatever
// the model's own events may. A fault in it has no place, and says that it is in the section.
absl::StatusOr<Model> WithSurface(const Model& model, absl::string_view surface,
                                  Direction direction);

}  // namespace atwood

#endif  // ATWOOD_CORE_MODEL_READER_MODEL_READER_H_
