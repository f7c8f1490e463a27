// Steps through the readings of an answer that has more than one, such as `sin θ/2`.
//
// The parser asks at each doubtful place which way to go. The caller parses the answer again for as
// long as Next() says that there is another combination of choices.

#ifndef ATWOOD_CORE_FORMULA_TOKENS_READINGS_H_
#define ATWOOD_CORE_FORMULA_TOKENS_READINGS_H_

#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/string_view.h"

namespace atwood {

class Readings {
 public:
  // These bound the work, and the number of guesses that one attempt can hold. If an answer has
  // more doubts than this, all those of one kind are read alike.
  static constexpr int kMostDoubts = 4;
  static constexpr int kMostReadings = 1 << kMostDoubts;

  // A place in the text that can be read in two ways.
  struct Doubt {
    absl::string_view kind;     // Any word that is the same for doubts of one kind.
    std::string first, second;  // The two ways, as the student is to see them.
    bool secret = false;        // The second has a hidden name, so it is shown only if taken.
    bool silent = false;        // Either way would tell that a name is hidden, so none is shown.
  };

  // The first reading takes the first way everywhere. Equal doubts always go the same way.
  bool TakesSecond(const Doubt& doubt);
  // Moves on to another reading, or returns false if there is none.
  bool Next();

  // These tell the student which ways the present reading has taken.
  const std::vector<std::string>& notes() const { return notes_; }

 private:
  int count_ = 1;
  bool by_kind_ = false;
  std::vector<bool> choices_;                     // In the order in which the doubts are met.
  absl::flat_hash_map<std::string, size_t> met_;  // Each doubt's place in `choices_`.
  absl::flat_hash_set<std::string> kinds_;
  std::vector<std::string> notes_;
};

}  // namespace atwood

#endif  // ATWOOD_CORE_FORMULA_TOKENS_READINGS_H_
