// Tells the unknowns of a student's own from misspelt names, and from names that nothing explains.
//
// It looks only at the form of an answer. An INVALID that depended on whether the rest is right
// would tell that at no cost.

#ifndef ATWOOD_CORE_GRADING_SYMBOLIC_READING_LOOSE_NAMES_H_
#define ATWOOD_CORE_GRADING_SYMBOLIC_READING_LOOSE_NAMES_H_

#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "base/source_text.h"
#include "core/grading/symbolic/reading/elimination.h"

namespace atwood {

class LooseNames {
 public:
  // `typed` is the answer before any elimination, and `places` has the byte of `source` at which
  // each symbol first stands. Suggestions come only from `offered` and the student's own names.
  LooseNames(const Graph& graph, const OwnSystem& typed, const SourceText& source,
             const absl::flat_hash_map<Expr, size_t>& places,
             const std::vector<std::string>& offered);

  // Why what is `left` after elimination cannot be judged, if it cannot: it still has an unknown,
  // a name seems misspelt, or an unexplained one has left fewer than `freedoms` equations.
  absl::Status Fault(const OwnSystem& left, size_t freedoms) const;
  // A sentence on each equation that says nothing, because no other has its unknown.
  std::vector<std::string> Remarks() const;

 private:
  struct Name {
    std::string text;
    std::vector<Expr> symbols;  // Its own, and those of the rates that it is in.
    Place place;
    int statements = 0;      // That have it.
    std::string suggestion;  // A name that it is close to.
    bool misspelt = false;   // It is a word that is close to a declared name.
  };

  absl::Status Unknown(const Name& name) const;

  std::vector<Name> names_;  // The likeliest to be at fault come first.
  bool of_equations_;
  std::string offered_;
};

}  // namespace atwood

#endif  // ATWOOD_CORE_GRADING_SYMBOLIC_READING_LOOSE_NAMES_H_
