// Compiles the models and assignments that requests carry. Each text is compiled once, and the
// result is shared by all who send it.

#ifndef ATWOOD_SERVER_WORK_CACHES_H_
#define ATWOOD_SERVER_WORK_CACHES_H_

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "server/metrics/metrics.h"

namespace atwood {
class Grader;
class System;
struct Model;
struct SizeChoice;
namespace v1 {
class AssignmentSource;
class ModelSource;
}  // namespace v1
}  // namespace atwood

namespace atwood::server {

// A file name is repeated in every error, and errors travel in metadata of limited size.
inline constexpr int kMaxFileNameBytes = 256;

// At most one is set.
struct Compiled {
  std::shared_ptr<const System> system;
  std::shared_ptr<const Grader> grader;
};

// Keeps the catalogue's models for ever. Of the texts of models, and again of assignments, it keeps
// the most recently used, up to `cache_bytes`. Compiling may take a while, so call it on a worker.
// Thread-safe.
class Caches {
 public:
  // A fault gives INVALID_ARGUMENT or NOT_FOUND, with a Diagnostic. Failures are not cached.
  using Result = absl::StatusOr<Compiled>;
  using Callback = std::function<void(Result)>;

  Caches(Metrics& metrics, size_t cache_bytes);
  ~Caches();

  // These return nothing if another thread is compiling the same text. That thread then calls
  // `later`, so a class that sends one large text occupies one worker. If the text would have to be
  // compiled and `room` is an error, that is returned instead.
  std::optional<Result> Get(const v1::ModelSource& source, const absl::Status& room,
                            Callback later);
  // The same for a model that has been read, with other sizes for its families.
  std::optional<Result> Get(const Model& model, const SizeChoice& sizes, const absl::Status& room,
                            Callback later);
  std::optional<Result> Get(const v1::AssignmentSource& source, const absl::Status& room,
                            Callback later);
  Result FromCatalog(absl::string_view name);

 private:
  class Lru;
  struct CatalogEntry {
    std::once_flag compiled;
    Result result;
  };

  Metrics& metrics_;
  std::map<absl::string_view, CatalogEntry> catalog_;  // The keys are fixed on construction.
  const std::unique_ptr<Lru> models_, assignments_;
};

// Of its text and its figures.
std::string DigestOfSheet(const v1::AssignmentSource& source);

}  // namespace atwood::server

#endif  // ATWOOD_SERVER_WORK_CACHES_H_
