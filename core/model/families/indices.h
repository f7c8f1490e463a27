// The indices of a model: their ranges, the values that they have while an entry or a sum is being
// written out, and the arithmetic on them and on sizes.

#ifndef ATWOOD_CORE_MODEL_FAMILIES_INDICES_H_
#define ATWOOD_CORE_MODEL_FAMILIES_INDICES_H_

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/node_hash_map.h"
#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "base/source_text.h"
#include "core/formula/graph/evaluate.h"
#include "core/model/families/sizes.h"

namespace atwood::families_internal {

// Some of a text of the file, which must outlive this.
struct Excerpt {
  explicit Excerpt(const SourceText& whole) : source(&whole), text(whole.text) {}
  // `part` must point into the same text.
  Excerpt Part(absl::string_view part) const;
  size_t offset() const { return text.data() - source->text.data(); }
  Place place() const { return source->PlaceAt(offset()); }

  const SourceText* source;
  absl::string_view text;
};

// The whole numbers from one formula to another, both included.
struct IndexRange {
  static absl::StatusOr<IndexRange> Read(const Excerpt& written);

  Excerpt written, first, last;
};

// Counts what one model's expansion has made and done, and refuses it past the limits.
class Budget {
 public:
  // For an item of the tree.
  absl::Status AddItem(const Excerpt& at);
  absl::Status AddText(size_t bytes, const Excerpt& at);
  // For text that is read again and again, even if nothing comes of it.
  absl::Status AddReading(size_t bytes, const Excerpt& at);

 private:
  absl::Status Check(const Excerpt& at) const;

  size_t items_ = 0, written_ = 0, read_ = 0;
};

class Indices {
 public:
  using Ranges = std::map<std::string, IndexRange>;
  using Parameters = std::map<std::string, const SourceText*>;
  using Action = absl::FunctionRef<absl::Status()>;

  // The references must outlive this. A parameter is evaluated only if it turns out to be a size.
  Indices(const Ranges& declared, Parameters parameters, Budget& budget)
      : declared_(declared), parameters_(std::move(parameters)), budget_(budget) {}

  const Ranges& declared() const { return declared_; }
  const Parameters& parameters() const { return parameters_; }
  // Those that have been needed so far.
  const Sizes& sizes() const { return sizes_; }
  // The value of a parameter, which this makes a size.
  absl::StatusOr<double> SizeOf(const std::string& name);

  // Whether `name` is declared under `indices`, or by a sum that is being written out.
  bool IsIndex(const std::string& name) const { return ValueOf(name) || declared_.contains(name); }
  std::optional<int64_t> ValueOf(const std::string& name) const;
  int bound_count() const { return static_cast<int>(bound_.size()); }
  // " when i = 2 and j = 3"; empty outside any family or sum.
  std::string When() const;

  // What a formula of indices and sizes comes to, which must be a whole number.
  absl::StatusOr<int64_t> WholeNumber(const Excerpt& formula);

  // Does `action` with `index` at each value of `range` in turn.
  absl::Status ForEach(const std::string& index, const IndexRange& range, Action action);
  // Does `action` once for each value of the declared indices that `probe` needs and that have none
  // yet, each time just after `probe` has succeeded. The index that is met first changes slowest,
  // but after those that its range uses.
  absl::Status ForEachMember(Action probe, Action action);
  // Evaluates each declared range that uses no index.
  absl::Status CheckRanges();

 private:
  struct Formula {
    std::vector<std::string> names;  // Its symbols, by rank.
    Evaluator<double> evaluator;
  };

  absl::StatusOr<std::pair<int64_t, int64_t>> Ends(const IndexRange& range);
  // Runs `probe`, and gives the index that it stopped at for want of a value, or "".
  absl::StatusOr<std::string> IndexNeededBy(Action probe);
  // `size` is the parameter whose value `formula` is, or else empty.
  absl::StatusOr<double> Number(const Excerpt& formula, const std::string& size);
  absl::StatusOr<Formula*> Parse(const Excerpt& formula, const std::string& size);
  // " (N = 20)", for the sizes in a formula that has been evaluated.
  std::string SizesIn(const Excerpt& formula) const;

  const Ranges& declared_;
  const Parameters parameters_;
  Budget& budget_;
  std::vector<std::pair<std::string, int64_t>> bound_;  // The outermost first.
  Sizes sizes_;
  std::set<std::string> sizes_in_progress_;
  absl::node_hash_map<std::string, Formula> formulas_;  // By their text.
  bool probing_ = false;
};

}  // namespace atwood::families_internal

#endif  // ATWOOD_CORE_MODEL_FAMILIES_INDICES_H_
