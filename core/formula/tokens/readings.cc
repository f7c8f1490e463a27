#include "core/formula/tokens/readings.h"

#include "absl/strings/str_cat.h"
#include "base/diagnostic.h"

namespace atwood {

bool Readings::TakesSecond(const Doubt& doubt) {
  kinds_.emplace(doubt.kind);
  const auto [entry, added] =
      met_.try_emplace(absl::StrCat(doubt.kind, by_kind_ ? "" : doubt.first), met_.size());
  if (entry->second == choices_.size()) choices_.push_back(false);
  const bool second = choices_[entry->second];
  if (added && !doubt.silent && notes_.size() < kMostDoubts && (second || !doubt.secret)) {
    notes_.push_back(absl::StrCat(Quoted(second ? doubt.second : doubt.first),
                                  " was taken, and not the other reading, ",
                                  Quoted(second ? doubt.first : doubt.second)));
  }
  return second;
}

bool Readings::Next() {
  if (count_ == 1 && met_.size() > kMostDoubts) {
    by_kind_ = true;
    choices_.resize(kinds_.size());
  }
  // The choices count up in binary. Those after the one that changes are met afresh.
  while (!choices_.empty() && choices_.back()) choices_.pop_back();
  if (choices_.empty() || ++count_ > kMostReadings) return false;
  choices_.back() = true;
  met_.clear();
  notes_.clear();
  return true;
}

}  // namespace atwood
