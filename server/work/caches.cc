#include "server/work/caches.h"

#include <iterator>
#include <list>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "atwood/v1/grading.pb.h"
#include "base/diagnostic.h"
#include "core/grading/grader.h"
#include "core/mechanics/system.h"
#include "core/model/catalog.h"
#include "core/model/reader/model_reader.h"
#include "server/auth/digest.h"
#include "server/os/guarded.h"
#include "server/work/messages.h"

namespace atwood::server {
namespace {

constexpr size_t kMaxSecretBytes = 128;

Caches::Result Compile(absl::string_view text, absl::string_view file_name,
                       const SizeChoice& sizes = {}) {
  ATWOOD_ASSIGN_OR_RETURN(Model model, ReadModel(text, file_name, sizes));
  ATWOOD_ASSIGN_OR_RETURN(auto system, System::Compile(std::move(model)));
  return Compiled{.system = std::move(system)};
}

}  // namespace

// A cache that evicts the least recently used entries. An entry grows while it is in use, by its
// steps and their machine code, so those are weighed again from time to time.
class Caches::Lru {
 public:
  Lru(size_t most_bytes, Metrics::Counter& hits, Metrics::Gauge& size)
      : most_bytes_(most_bytes), hits_(hits), size_(size) {}

  std::optional<Result> Get(const std::string& key, const absl::Status& room,
                            absl::FunctionRef<Result()> make, Callback later) {
    std::list<Kept> evicted;  // Freed after the lock is.
    std::unique_lock lock(mutex_);
    if (++lookups_ % kLookupsPerWeighing == 0) MakeRoom(evicted);
    if (const auto found = by_key_.find(key); found != by_key_.end()) {
      kept_.splice(kept_.begin(), kept_, found->second);
      found->second->may_grow = true;
      hits_->Increment();
      return found->second->compiled;
    }
    if (const auto found = in_making_.find(key); found != in_making_.end()) {
      found->second.push_back(std::move(later));
      hits_->Increment();
      return std::nullopt;
    }
    if (!room.ok()) return room;
    in_making_.try_emplace(key);
    lock.unlock();

    Result result = Guarded(make);
    const bool fits = result.ok() && BytesOf(*result) <= most_bytes_;

    lock.lock();
    if (fits) {
      kept_.push_front({key, *result});
      by_key_[key] = kept_.begin();
      MakeRoom(evicted);
    }
    const auto waiting = std::move(in_making_.extract(key).mapped());
    lock.unlock();
    for (const Callback& waiter : waiting) waiter(result);
    return result;
  }

 private:
  struct Kept {
    std::string key;
    Compiled compiled;
    size_t bytes = 0;
    bool may_grow = true;
  };

  static constexpr int kLookupsPerWeighing = 64;

  static size_t BytesOf(const Compiled& compiled) {
    return compiled.system ? compiled.system->bytes() : compiled.grader->bytes();
  }

  // Needs the lock.
  void MakeRoom(std::list<Kept>& evicted) {
    for (Kept& each : kept_) {
      if (!each.may_grow) continue;
      each.may_grow = each.compiled.system.use_count() + each.compiled.grader.use_count() > 1;
      bytes_ -= std::exchange(each.bytes, BytesOf(each.compiled));
      bytes_ += each.bytes;
    }
    while (bytes_ > most_bytes_) {
      bytes_ -= kept_.back().bytes;
      by_key_.erase(kept_.back().key);
      evicted.splice(evicted.end(), kept_, std::prev(kept_.end()));
    }
    size_->Set(static_cast<double>(bytes_));
  }

  const size_t most_bytes_;
  Metrics::Counter& hits_;
  Metrics::Gauge& size_;
  std::mutex mutex_;      // For all below.
  std::list<Kept> kept_;  // The latest first.
  std::map<std::string, std::list<Kept>::iterator> by_key_;
  size_t bytes_ = 0;
  int64_t lookups_ = 0;
  std::map<std::string, std::vector<Callback>> in_making_;
};

Caches::Caches(Metrics& metrics, size_t cache_bytes)
    : metrics_(metrics),
      models_(std::make_unique<Lru>(cache_bytes, metrics.models_shared, metrics.model_cache_bytes)),
      assignments_(std::make_unique<Lru>(cache_bytes, metrics.assignments_shared,
                                         metrics.assignment_cache_bytes)) {
  for (const CatalogFile& file : Catalog()) catalog_.try_emplace(file.name);
}

Caches::~Caches() = default;

std::optional<Caches::Result> Caches::Get(const v1::ModelSource& source, const absl::Status& room,
                                          Callback later) {
  ATWOOD_RETURN_IF_ERROR(
      CheckBytes("`model.file_name` has", source.file_name().size(), kMaxFileNameBytes));
  if (source.has_catalog_name()) return FromCatalog(source.catalog_name());
  if (!source.has_text()) {
    return BadInput({}, "the request names no model", "set `model.catalog_name` or `model.text`");
  }
  const std::string name = source.file_name().empty() ? "model" : source.file_name();
  const auto make = [&] {
    Result result = Compile(source.text(), name);
    if (result.ok()) metrics_.models_compiled.With({"text"}).Increment();
    return result;
  };
  // The name is part of the key, since errors quote it.
  return models_->Get(Sha256(source.text()) + name, room, make, std::move(later));
}

std::optional<Caches::Result> Caches::Get(const Model& model, const SizeChoice& sizes,
                                          const absl::Status& room, Callback later) {
  const auto make = [&] {
    Result result = Compile(model.text, model.file_name, sizes);
    if (result.ok()) metrics_.models_compiled.With({"text"}).Increment();
    return result;
  };
  std::string digests = Sha256(model.text) + Sha256(model.file_name) + Sha256(sizes.preset);
  for (const auto& [name, value] : sizes.settings) digests += Sha256(name) + Sha256(value);
  // It is shorter than the key of any text.
  return models_->Get(Sha256(digests), room, make, std::move(later));
}

std::optional<Caches::Result> Caches::Get(const v1::AssignmentSource& source,
                                          const absl::Status& room, Callback later) {
  ATWOOD_RETURN_IF_ERROR(
      CheckBytes("`assignment.file_name` has", source.file_name().size(), kMaxFileNameBytes));
  if (!source.has_text()) {
    return BadInput({}, "the request has no assignment", "set `assignment.text`");
  }
  if (source.draw_secret().size() > kMaxSecretBytes) {
    return BadInput(
        {}, absl::StrCat("`assignment.draw_secret` may have at most ", kMaxSecretBytes, " bytes"));
  }
  const std::string name = source.file_name().empty() ? "assignment" : source.file_name();
  if (source.files().size() > kMaxProblems) {
    return BadInput({},
                    absl::StrCat("`assignment.files` may have at most ", kMaxProblems, " files"));
  }
  const auto make = [&]() -> Result {
    const FigureFiles files(source.files().begin(), source.files().end());
    ATWOOD_ASSIGN_OR_RETURN(auto grader,
                            Grader::Make(source.text(), name, source.draw_secret(), files));
    metrics_.assignments_prepared->Increment();
    return Compiled{.grader = std::move(grader)};
  };
  return assignments_->Get(DigestOfSheet(source) + Sha256(source.draw_secret()) + name, room, make,
                           std::move(later));
}

std::string DigestOfSheet(const v1::AssignmentSource& source) {
  // The files of a message are in no fixed order.
  std::set<std::string> files;
  for (const auto& [name, content] : source.files()) files.insert(Sha256(name) + Sha256(content));
  return Sha256(Sha256(source.text()) + absl::StrJoin(files, ""));
}

Caches::Result Caches::FromCatalog(absl::string_view name) {
  ATWOOD_ASSIGN_OR_RETURN(const absl::string_view text, CatalogText(name));
  CatalogEntry& entry = catalog_.at(name);
  std::call_once(entry.compiled, [&] {
    entry.result = Compile(text, name);
    metrics_.models_compiled.With({"catalog"}).Increment();
  });
  return entry.result;
}

}  // namespace atwood::server
