#include "core/integrate/ensemble/scheduling.h"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/inlined_vector.h"

namespace atwood::ensemble_internal {
namespace {

// An instruction moves up by at most this many places. Further, and the values that wait for their
// use would no longer fit in the processor's registers.
constexpr int kLookAhead = 96;

enum Unit { kMultiplier, kAdder, kDivider, kUnits };

// In half cycles of a processor that has two multipliers, two adders and one divider.
struct Timing {
  Unit unit;
  int busy, latency;
};

Timing TimingOf(Code code) {
  using enum Code;
  switch (code) {
    case kCopy:
      return {kAdder, 0, 0};
    case kAdd:
    case kSub:
    case kSubFrom:
    case kNeg:
    case kAbs:
    case kMin:
    case kMax:
      return {kAdder, 1, 4};
    case kLess:
    case kChoose:
    case kGate:
    case kExchange:
      return {kAdder, 1, 10};
    case kDiv:
    case kDivInto:
      return {kDivider, 10, 26};
    case kSqrt:
      return {kDivider, 18, 40};
    case kSinCosNear:
      return {kMultiplier, 9, 44};
    case kSinCos:
    case kExp:
    case kCall:
      return {kMultiplier, 22, 100};
    default:
      return {kMultiplier, 1, 8};
  }
}

using Places = absl::InlinedVector<uint32_t*, 3>;

Places ReadBy(Instruction& x) {
  Places places = {&x.a, &x.b, &x.c};
  places.resize(x.code == Code::kSinCosNear ? 1 : OperandsOf(x.code));
  return places;
}

Places WrittenBy(Instruction& x) {
  if (x.code == Code::kSinCos || x.code == Code::kSinCosNear) return {&x.out, &x.c};
  return {&x.out};
}

// Orders one stretch of code that has no jump into it or out of it.
class Stretch {
 public:
  explicit Stretch(absl::Span<const Instruction> code) {
    for (const Instruction& x : code) nodes_.push_back({x, TimingOf(x.code)});
    Rename();
    Link();
  }

  // `spare` has the registers that hold nothing between stretches.
  void Write(RoutineWriter& writer, std::vector<uint32_t>& spare) {
    absl::flat_hash_map<uint32_t, uint32_t> homes;
    for (const int k : Order()) {
      Instruction x = nodes_[k].instruction;
      std::vector<uint32_t> ended;
      const auto house = [&](uint32_t& place) {
        if (!IsPassing(place)) return;
        if (!homes.contains(place)) {
          if (spare.empty()) spare.push_back(OffsetOf(writer.Allocate(1).first));
          homes[place] = spare.back();
          spare.pop_back();
        }
        if (--mentions_[place] == 0) ended.push_back(homes[place]);
        place = homes[place];
      };
      for (uint32_t* place : ReadBy(x)) house(*place);
      for (uint32_t* place : WrittenBy(x)) house(*place);
      spare.insert(spare.end(), ended.begin(), ended.end());
      writer.Append(x);
    }
  }

 private:
  struct Node {
    Instruction instruction;
    Timing timing;
    std::vector<std::pair<int, int>> followers;  // And how long each must wait for this.
    int awaited = 0;  // How many it still waits for; -1 once it has its place.
    int ready = 0;
    int height = 0;  // The longest path from its start to the end.
  };

  // A value that is overwritten within the stretch has an odd name, which no register has.
  static bool IsPassing(uint32_t place) { return place % 2 == 1; }

  // Gives each such value a name of its own, so that reusing a register imposes no order.
  void Rename() {
    absl::flat_hash_map<uint32_t, int> writes_left;
    for (Node& node : nodes_) {
      for (const uint32_t* place : WrittenBy(node.instruction)) ++writes_left[*place];
    }
    absl::flat_hash_map<uint32_t, uint32_t> names;
    for (Node& node : nodes_) {
      for (uint32_t* place : ReadBy(node.instruction)) {
        if (const auto name = names.find(*place); name != names.end()) *place = name->second;
        if (IsPassing(*place)) ++mentions_[*place];
      }
      for (uint32_t* place : WrittenBy(node.instruction)) {
        const auto name = static_cast<uint32_t>(2 * mentions_.size() + 1);
        const bool passes = --writes_left[*place] > 0;
        if (passes) mentions_[name] = 1;
        uint32_t& current = names[*place];
        *place = current = passes ? name : *place;
      }
    }
  }

  void Link() {
    absl::flat_hash_map<uint32_t, int> writers;
    absl::flat_hash_map<uint32_t, std::vector<int>> readers;
    for (int k = 0; k < nodes_.size(); ++k) {
      const auto follow = [&](int first, int wait) {
        if (first == k) return;
        nodes_[first].followers.emplace_back(k, wait);
        ++nodes_[k].awaited;
      };
      const auto read = [&](uint32_t place) {
        if (const auto writer = writers.find(place); writer != writers.end())
          follow(writer->second, nodes_[writer->second].timing.latency);
        readers[place].push_back(k);
      };
      const auto write = [&](uint32_t place) {
        for (const int reader : std::exchange(readers[place], {})) follow(reader, 0);
        writers[place] = k;
      };
      Instruction& x = nodes_[k].instruction;
      for (const uint32_t* place : ReadBy(x)) read(*place);
      for (const uint32_t* place : WrittenBy(x)) write(*place);
    }
    for (int k = static_cast<int>(nodes_.size()) - 1; k >= 0; --k) {
      Node& node = nodes_[k];
      node.height = node.timing.latency;
      for (const auto& [follower, wait] : node.followers)
        node.height = std::max(node.height, wait + nodes_[follower].height);
    }
  }

  // Of those that can start soonest, the one with the longest path after it goes next.
  std::vector<int> Order() {
    const int count = static_cast<int>(nodes_.size());
    std::vector<int> order;
    std::array<int, kUnits> free_at{};
    int oldest = 0, now = 0;
    const auto start_of = [&](const Node& node) {
      return std::max(node.ready, free_at[node.timing.unit]);
    };
    while (oldest < count) {
      int best = oldest;
      const auto rank = [&](int k) {
        return std::pair(std::max(now, start_of(nodes_[k])), -nodes_[k].height);
      };
      for (int k = oldest + 1; k < std::min(count, oldest + kLookAhead); ++k) {
        if (nodes_[k].awaited == 0 && rank(k) < rank(best)) best = k;
      }
      Node& node = nodes_[best];
      now = rank(best).first;
      free_at[node.timing.unit] = now + node.timing.busy;
      for (const auto& [follower, wait] : node.followers) {
        --nodes_[follower].awaited;
        nodes_[follower].ready = std::max(nodes_[follower].ready, now + wait);
      }
      node.awaited = -1;
      order.push_back(best);
      while (oldest < count && nodes_[oldest].awaited < 0) ++oldest;
    }
    return order;
  }

  std::vector<Node> nodes_;
  absl::flat_hash_map<uint32_t, int> mentions_;  // Of each passing value, that are still to come.
};

}  // namespace

Routine Scheduled(const Routine& routine, RoutineWriter& writer) {
  const absl::Span<const Instruction> code = routine.code;
  absl::flat_hash_map<size_t, RoutineWriter::Label> labels;
  for (const Instruction& x : code) {
    if (x.code >= Code::kJump) labels.try_emplace(x.c, writer.NewLabel());
  }
  std::vector<uint32_t> spare;
  for (size_t k = 0, first = 0; k < code.size(); ++k) {
    const bool jumps = code[k].code >= Code::kJump;
    if (!jumps && !labels.contains(k) && code[k].code != Code::kEnd) continue;
    Stretch(code.subspan(first, k - first)).Write(writer, spare);
    if (labels.contains(k)) writer.Bind(labels[k]);
    first = jumps ? k + 1 : k;
    if (!jumps) continue;
    Instruction jump = code[k];
    jump.c = labels[jump.c].number;
    writer.Append(jump);
  }
  Routine scheduled = writer.Take({});
  scheduled.results = routine.results;
  return scheduled;
}

}  // namespace atwood::ensemble_internal
