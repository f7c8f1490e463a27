#include "core/integrate/gauss/pass_writer.h"

#include <algorithm>
#include <climits>

namespace atwood {
namespace {

bool CanLag(const Program& program) {
  // A longer pass has other work to do while it waits.
  constexpr int64_t kMostCost = 200;
  // By a flat position, a corner or an overflow, a slope says little of the next pass.
  return program.relaxation.pass.cost <= kMostCost && !program.constrained() &&
         !program.has_corners && !program.relaxation.pass.may_overflow;
}

}  // namespace

PassWriter::PassWriter(const Program& program, RoutineWriter& writer, int banks, Pairs pairs)
    : program_(program),
      relaxation_(program.relaxation),
      writer_(writer),
      pairs_(pairs),
      lags_(banks == 1 && pairs == Pairs::kNystrom && CanLag(program)),
      banks_(banks),
      is_awaited_(program.state.size) {
  std::vector<int> slope_known_at(program.state.size, INT_MAX);
  for (size_t k = 0; k < relaxation_.order.size(); ++k)
    slope_known_at[relaxation_.order[k]] = relaxation_.ends[k];
  const std::vector<Instruction>& code = relaxation_.pass.code;
  for (int k = 0; k < code.size(); ++k) {
    const uint32_t operands[] = {code[k].a, code[k].b, code[k].c};
    for (const uint32_t operand : absl::MakeSpan(operands, OperandsOf(code[k].code))) {
      const int i = RegisterAt(operand) - program.state.first;
      if (i >= 0 && i < program.state.size && k >= slope_known_at[i])
        is_awaited_[i] = !relaxation_.components[i].is_still;
    }
  }
  // A short pass takes as long as its updates that wait for one another. With several of
  // those, twice as many passes without them are sooner done.
  constexpr int kMostWaits = 1, kShortPass = 8;
  if (banks * program.state.size <= kShortPass &&
      std::ranges::count(is_awaited_, true) > kMostWaits) {
    is_awaited_.assign(is_awaited_.size(), false);
  }
}

int PassWriter::RegisterOf(int index, int bank) {
  if (bank == 0) return index;
  const auto [entry, added] = banks_[bank].try_emplace(index);
  if (added) entry->second = writer_.Allocate(1).first;
  return entry->second;
}

bool PassWriter::NeedsStages(int component) const {
  return relaxation_.components[component].is_read ||
         (pairs_ == Pairs::kFirstOrder && IsPaired(component - program_.coordinates));
}

void PassWriter::Copy(absl::Span<const Instruction> code, int bank, Turn turn) {
  // What has never been written in this bank is a constant, and is shared.
  const auto read = [&](uint32_t& offset) {
    const auto found = banks_[bank].find(RegisterAt(offset));
    if (found != banks_[bank].end()) offset = OffsetOf(found->second);
  };
  const auto write = [&](uint32_t& offset) {
    offset = OffsetOf(RegisterOf(RegisterAt(offset), bank));
  };
  for (const Instruction& original : code) {
    if (original.code == Code::kEnd) break;
    Instruction x = original;
    uint32_t* const operands[] = {&x.a, &x.b, &x.c};
    for (int i = 0; i < OperandsOf(x.code); ++i) read(*operands[i]);
    write(x.out);
    if (x.code == Code::kSinCos) write(x.c);
    const bool divides = x.code == Code::kDiv || x.code == Code::kDivInto;
    const bool goes_on = x.code == Code::kSinCos || (lags_ && (divides || x.code == Code::kSqrt));
    if (turn == Turn::kAlone || !goes_on) {
      writer_.Append(x);
      continue;
    }
    Block& anchor = anchors_[{&original, bank}];
    if (anchor.size == 0) anchor = writer_.Allocate(x.code != Code::kSinCos ? 2 : lags_ ? 5 : 3);
    const bool first = turn == Turn::kFirstPass;
    if (x.code == Code::kSinCos) WriteSines(x, anchor, first);
    if (divides) WriteQuotient(x, anchor, first);
    if (x.code == Code::kSqrt) WriteRoot(x, anchor, first);
  }
}

void PassWriter::WriteSines(Instruction x, Block anchor, bool first) {
  if (!first) x.code = lags_ ? Code::kSinCosLagged : Code::kSinCosNear;
  x.b = OffsetOf(anchor.first);
  writer_.Append(x);
  if (!first) return;
  const uint32_t kept[] = {x.a, x.out, x.c, x.c, x.out};
  for (int i = 0; i < anchor.size; ++i) {
    writer_.Append({.code = i == 4 ? Code::kNeg : Code::kCopy,
                    .out = OffsetOf(anchor.first + i),
                    .a = kept[i]});
  }
}

void PassWriter::WriteQuotient(const Instruction& x, Block anchor, bool first) {
  const TapeValue above = writer_[RegisterAt(x.code == Code::kDiv ? x.a : x.b)],
                  below = writer_[RegisterAt(x.code == Code::kDiv ? x.b : x.a)];
  const TapeValue quotient = writer_[anchor.first], gain = writer_[anchor.first + 1];
  writer_.Set(anchor.first,
              first ? above / below
                    : MultiplyAdd(MultiplySubtract(quotient, below, above), gain, quotient));
  writer_.Set(anchor.first + 1, -1 / below);
  writer_.Set(RegisterAt(x.out), quotient);
}

void PassWriter::WriteRoot(const Instruction& x, Block anchor, bool first) {
  // It keeps the root of 0 finite, and drives an iteration away from the negative root.
  constexpr double kLeastRoot = 1e-300;
  const TapeValue square = writer_[RegisterAt(x.a)];
  const TapeValue root = writer_[anchor.first], gain = writer_[anchor.first + 1];
  writer_.Set(anchor.first,
              first ? Sqrt(square) : MultiplyAdd(MultiplySubtract(root, root, square), gain, root));
  writer_.Set(anchor.first + 1, -0.5 / Larger(root, kLeastRoot));
  writer_.Set(RegisterAt(x.out), root);
}

void PassWriter::Run(const Routine& routine, int bank) { Copy(routine.code, bank, Turn::kAlone); }

void PassWriter::SetTime(TapeValue time, int bank) {
  writer_.Set(RegisterOf(program_.time.first, bank), std::move(time));
  Run(relaxation_.drive, bank);
}

void PassWriter::Write(bool first, const Method& method) {
  const absl::Span<const Instruction> code = relaxation_.pass.code;
  const auto moves = [&](int i) { return NeedsStages(i) && !relaxation_.components[i].is_still; };
  std::vector<int> left_to_the_end;
  int done = 0;
  for (size_t k = 0; k < relaxation_.order.size(); ++k) {
    const int i = relaxation_.order[k], coordinate = i - program_.coordinates;
    for (int bank = 0; bank < banks_.size(); ++bank) {
      Copy(code.subspan(done, relaxation_.ends[k] - done), bank,
           first ? Turn::kFirstPass : Turn::kLaterPass);
    }
    done = relaxation_.ends[k];
    method.take_slopes(i);
    const bool gives_rate = pairs_ == Pairs::kFirstOrder && IsPaired(coordinate);
    if (moves(i)) {
      gives_rate || is_awaited_[i] ? method.update(i) : left_to_the_end.push_back(i);
    }
    for (int bank = 0; bank < banks_.size() && gives_rate; ++bank) {
      writer_.Set(
          RegisterOf(program_.derivative.first + coordinate, bank),
          writer_[*relaxation_.components[coordinate].inverse_mass] * writer_[Stage(i, bank)]);
    }
    if (gives_rate) method.take_slopes(coordinate);
    if (IsPaired(coordinate) && moves(coordinate)) left_to_the_end.push_back(coordinate);
  }
  method.test();
  for (const int i : left_to_the_end) method.update(i);
}

}  // namespace atwood
