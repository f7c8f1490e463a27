// Cuts a run of letters in an answer, such as `mgrcostheta`, into the names that it is made of.

#ifndef ATWOOD_CORE_FORMULA_TOKENS_NAME_RUNS_H_
#define ATWOOD_CORE_FORMULA_TOKENS_NAME_RUNS_H_

#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "core/formula/tokens/lexer.h"
#include "core/formula/tokens/readings.h"

namespace atwood {

// Immutable once its names are added.
class NameRuns {
 public:
  NameRuns();

  // A name that `moves` is also known as NAMEdot and the like. One that is `hidden` is tried only
  // when the others fail, and is never shown.
  void Add(const std::string& name, bool moves, bool hidden);
  // Another way to write `name`. A declared name beats it.
  void AddSpelling(const std::string& spelling, const std::string& name);

  // Replaces each run by its names as they were added, with their primes. A declared name is never
  // cut, and a run that cannot be cut is left as it is. Two ways that differ in their functions,
  // such as `asin` and `a sin`, are two readings; any other choice of ways is an error.
  absl::StatusOr<std::vector<Token>> Split(const SourceText& source,
                                           const std::vector<Token>& tokens,
                                           Readings& readings) const;
  // Whether there is any way to cut `run`.
  bool Knows(const Token& run) const { return !Cuts(run, false, true).empty(); }
  // The names, with their primes, of the likeliest way to cut `run`; none if there is no way.
  // `raised` says that a power follows it.
  std::vector<std::string> NamesIn(const Token& run, bool raised) const;

 private:
  struct Piece {
    std::string name;
    int primes = 0;
    bool hidden = false;
    int rank = 0;   // Of two with one spelling, the lower wins.
    int digit = 0;  // One that follows a function, as in sin2x.
  };
  using Cut = std::vector<const Piece*>;

  void Learn(const std::string& spelling, const Piece& piece);
  static std::string Shown(const Cut& cut);
  static std::vector<const Piece*> FunctionsOf(const Cut& cut);
  // Empty if there is no way.
  absl::StatusOr<Cut> ChooseCut(const SourceText& source, const Token& run, bool raised,
                                Readings& readings) const;
  // At most three, with the longest first piece first.
  std::vector<Cut> Cuts(const Token& run, bool raised, bool with_hidden) const;

  absl::flat_hash_map<std::string, Piece> pieces_;
  size_t longest_ = 0;
};

// Whether `name` is one Latin or Greek letter, perhaps with a short subscript: `T`, `T_1`, `F_f`,
// `omega0`.
bool IsOneSymbol(absl::string_view name);

}  // namespace atwood

#endif  // ATWOOD_CORE_FORMULA_TOKENS_NAME_RUNS_H_
