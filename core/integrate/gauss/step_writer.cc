#include "core/integrate/gauss/step_writer.h"

#include <utility>

#include "core/integrate/gauss/convergence.h"

namespace atwood {

bool JudgesFeatures(const Program& program) {
  return !program.sharp_features.empty() && !program.features.routine.may_overflow &&
         (program.features.roles & ~(kParameter | kTime | kPosition)) == 0;
}

const Supplement& StepRoutinesFor(const Program& program, int stages, bool adaptive,
                                  int first_register) {
  return program.supplements.Get({stages, adaptive ? 1 : 0, first_register}, [&] {
    return gauss_internal::StepWriter(program, stages, adaptive, first_register).Write();
  });
}

namespace gauss_internal {

void ChangeSum::Add(const TapeValue& fresh, const TapeValue& old, const TapeValue& inverse_scale) {
  // The first few share a part, since joining the parts has a cost too.
  constexpr size_t kParts = 4, kTermsInFirst = 4;
  const size_t part = count_ < kTermsInFirst ? 0 : count_ % kParts;
  ++count_;
  const TapeValue change = Abs(fresh - old);
  if (part >= parts_.size()) return parts_.push_back(change * inverse_scale);
  parts_[part] = MultiplyAdd(change, inverse_scale, parts_[part]);
}

TapeValue ChangeSum::Take() {
  TapeValue sum = parts_.front();
  for (size_t part = 1; part < parts_.size(); ++part) sum = sum + parts_[part];
  *this = {};
  return sum;
}

StepWriter::StepWriter(const Program& program, int stages, bool adaptive, int first_register)
    : program_(program),
      tableau_(GaussTableauFor(stages)),
      adaptive_(adaptive),
      n_(program.coordinates),
      size_(program.state.size),
      groups_(GroupsFor(size_)),
      w_(first_register),
      passes_(program, w_, 1,
              adaptive ? PassWriter::Pairs::kNystrom : PassWriter::Pairs::kFirstOrder),
      blocks_{w_.Allocate(GroupsFor(static_cast<int>(StepInput::kCount))),
              w_.Allocate(static_cast<int>(StepOutput::kCount)),
              w_.Allocate(size_),
              w_.Allocate(GroupsFor(n_)),
              w_.Allocate(groups_),
              w_.Allocate(program.has_corners ? groups_ : 0),
              w_.Allocate(1)},
      mu_(w_.Constants(Crossed(tableau_.mu))),
      inverse_scales_(w_.Allocate(groups_)),
      negligible_(w_.Allocate(groups_)),
      spans_(w_.Allocate(GroupsFor(n_))),
      rows_(w_.Allocate(kLanes)) {}

Supplement StepWriter::Write() && {
  using enum StepRoutine;
  std::vector<Routine> routines(static_cast<int>(kCount));
  const auto routine = [&](StepRoutine name) -> Routine& {
    return routines[static_cast<int>(name)];
  };
  routine(kFindBasis) = WriteFindBasis();
  Interpolate(/*is_guess=*/false);
  routine(kInterpolate) = w_.Take({program_.state});
  Scale();
  routine(kScale) = w_.Take({inverse_scales_, negligible_});
  routine(kSweep) = WriteSweep();
  routine(kClose) = WriteClose();
  if (adaptive_) routine(kJudge) = WriteJudge();
  if (!program_.relaxation.order.empty()) {
    routine(kStep) = WriteStep();
    if (!adaptive_ && tableau_.stages <= kLanes / 2 && !program_.constrained()) {
      routine(kForecast) = WriteForecast();
    }
    // It holds the pass four times over, which is too much for a very long one.
    constexpr int64_t kMostCostToRefine = 5000;
    if (adaptive_ && !program_.constrained() && !program_.has_corners &&
        program_.relaxation.pass.cost <= kMostCostToRefine) {
      const Block refined = w_.Allocate(2 * size_);
      routine(kRefine) = WriteRefine(refined);
      routine(kInterpolateFinely) = WriteInterpolateFinely(refined);
    }
  }
  return w_.Finish(std::move(routines), blocks_);
}

TapeValue StepWriter::Times(const Lanes& nodes) {
  const TapeValue offsets =
      MultiplyAdd(Input(StepInput::kSize), w_.Constant(nodes), Input(StepInput::kTimeCarry));
  return Input(StepInput::kTime) + offsets;
}

TapeValue StepWriter::NewStages(Block mu, int component) {
  const TapeValue moved = w_.Cross(mu, w_[Increments(component)], w_.Splat(kStartCarry, component));
  return moved + w_.Splat(kStart, component);
}

void StepWriter::Interpolate(bool is_guess) {
  for (int k = 0; k < tableau_.stages; ++k) w_.Set(rows_.first + k, w_.Fetch(kBasis, k * kLanes));
  for (int i = 0; i < size_; ++i) {
    if (is_guess && !passes_.NeedsStages(i)) continue;
    const auto moved_from = [&](const TapeValue& first) {
      return w_.Columns(rows_.Part(0, tableau_.stages), kPast, PlaceOf(i), first);
    };
    const TapeValue start = w_.Splat(kStart, i);
    w_.Set(passes_.Stage(i), is_guess && adaptive_ ? moved_from(start) : moved_from(0) + start);
  }
}

void StepWriter::Iterate(PassWriter& passes, const TapeValue& leftover,
                         absl::FunctionRef<void(int, ChangeSum*)> take_slopes,
                         absl::FunctionRef<void(int)> update) {
  const int last = w_.Allocate(1).first, before_last = w_.Allocate(1).first;
  const int change = Output(StepOutput::kChange).first, excess = Output(StepOutput::kExcess).first,
            count = Output(StepOutput::kPasses).first;
  passes.Write(/*first=*/true, {[&](int i) { take_slopes(i, nullptr); }, update, [] {}});
  // The first pass is under way before this is begun.
  Scale(/*is_strict=*/true);
  w_.Set(last, kUnknownChange);
  w_.Set(before_last, kUnknownChange);
  w_.Set(count, 1);

  const RoutineWriter::Label again = w_.NewLabel(), done = w_.NewLabel();
  ChangeSum sum;
  const auto test = [&] {
    w_.Set(change, SumOfLanes(sum.Take()));
    w_.Set(count, w_[count] + 1);
    const ChangeBounds<TapeValue> bounds{Input(StepInput::kTolerance),
                                         Input(StepInput::kForetelling), leftover};
    w_.Set(excess, ExcessOf(bounds, w_[change], w_[last], w_[before_last]));
    w_.JumpUnlessLess(0, w_[excess], done);
    w_.JumpUnlessLess(w_[change], w_[before_last], done);
    w_.JumpUnlessLess(w_[count], Input(StepInput::kMaxPasses), done);
    w_.Set(before_last, w_[last]);
    w_.Set(last, w_[change]);
  };
  w_.Bind(again);
  passes.Write(/*first=*/false, {[&](int i) { take_slopes(i, &sum); }, update, test});
  w_.Jump(again);
  w_.Bind(done);
}

Routine StepWriter::WriteStep() {
  const TapeValue h = Input(StepInput::kSize), weights = h * w_.Constant(tableau_.weights);
  Interpolate(/*is_guess=*/true);
  if (program_.uses_time) passes_.SetTime(Times(tableau_.nodes), 0);

  // The part of Nyström's sum that no pass changes. It takes in the carry of the coordinate too.
  std::vector<TapeValue> coasting(n_);
  Block nu;
  const Block carries = w_.Allocate(1);
  int divided_group = -1;
  for (int i = 0; i < n_ && adaptive_; ++i) {
    if (i % kLanes == 0)
      w_.Set(spans_.first + i / kLanes,
             h * w_[BlockOf(StepBlock::kInverseMasses).first + i / kLanes]);
    if (!passes_.IsNystrom(i) || !passes_.NeedsStages(i)) continue;
    if (nu.size == 0) nu = w_.Constants(Crossed(tableau_.nu));
    if (std::exchange(divided_group, i / kLanes) != i / kLanes) {
      w_.Set(carries.first,
             w_.Fetch(kStartCarry, divided_group * kLanes) / w_[spans_.first + divided_group]);
    }
    const TapeValue nodes = w_.Constant(tableau_.grid_nodes);
    const TapeValue carried =
        MultiplyAdd(nodes, w_.Splat(kStartCarry, n_ + i), w_.Splat(carries, i % kLanes));
    coasting[i] = MultiplyAdd(nodes, w_.Splat(kStart, n_ + i), carried);
  }

  const auto take_slopes = [&](int i, ChangeSum* change) {
    TapeValue increments = weights * passes_.Slope(i);
    if (change != nullptr) change->Add(increments, w_[Increments(i)], w_.Splat(inverse_scales_, i));
    w_.Set(Increments(i), std::move(increments));
  };
  const auto update = [&](int i) {
    if (!passes_.IsNystrom(i)) return w_.Set(passes_.Stage(i), NewStages(mu_, i));
    const TapeValue sum = w_.Cross(nu, w_[Increments(n_ + i)], coasting[i]),
                    span = w_.Splat(spans_, i);
    w_.Set(passes_.Stage(i), MultiplyAdd(sum, span, w_.Splat(kStart, i)));
  };
  Iterate(passes_, Input(StepInput::kLeftover), take_slopes, update);

  Close(/*pairs=*/adaptive_, /*judges=*/adaptive_);
  if (adaptive_ && JudgesFeatures(program_)) JudgeFeatures();
  return w_.Take({BlockOf(StepBlock::kOutputs), negligible_, inverse_scales_,
                  adaptive_ ? Block() : BlockOf(StepBlock::kIncrements)});
}

TapeValue StepWriter::Sweep(Block mu, const TapeValue& weights) {
  for (int i = 0; i < size_; ++i) w_.Set(Increments(i), weights * passes_.Slope(i));
  ChangeSum change;
  for (int i = 0; i < size_; ++i) {
    TapeValue stages = NewStages(mu, i);
    change.Add(stages, w_[passes_.Stage(i)], w_.Splat(inverse_scales_, i));
    w_.Set(passes_.Stage(i), std::move(stages));
  }
  return change.Take();
}

Routine StepWriter::WriteSweep() {
  const TapeValue weights = Input(StepInput::kSize) * w_.Constant(tableau_.weights);
  w_.Set(Output(StepOutput::kChange).first, SumOfLanes(Sweep(mu_, weights)));
  return w_.Take({program_.state, Output(StepOutput::kChange)});
}

Routine StepWriter::WriteClose() {
  const TapeValue weights = Input(StepInput::kSize) * w_.Constant(tableau_.weights);
  for (int i = 0; i < size_; ++i) w_.Set(Increments(i), weights * passes_.Slope(i));
  Close(/*pairs=*/false, /*judges=*/false);
  return w_.Take({BlockOf(StepBlock::kIncrements)});
}

}  // namespace gauss_internal
}  // namespace atwood
