// The judge of a `mode` part: an answer is right if it is a shape of that normal mode, for all
// values of the parameters.

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "core/grading/assignment/judge.h"
#include "core/grading/mode/normal_modes.h"
#include "core/grading/mode/shape_text.h"

namespace atwood {
namespace mode_internal {
namespace {

constexpr size_t kFewestTrials = 3, kMostTrials = 48;

const char* Feedback(Finding finding) {
  switch (finding) {
    case Finding::kZero:
      return "In this shape nothing moves, so it is no mode.";
    case Finding::kLowerMode:
      return "This is a normal mode, but its frequency is lower than that of the one asked for.";
    case Finding::kHigherMode:
      return "This is a normal mode, but its frequency is higher than that of the one asked for.";
    case Finding::kBreaksConstraint:
      return "The system cannot move in this shape, since it breaks a constraint.";
    case Finding::kNotReal:
      return "This shape is not real for some values of the parameters.";
    default:
      return "This is not a normal mode: no one frequency lets it satisfy all the linearised "
             "equations, whatever the parameters are. Give exact ratios, and no rounded decimals.";
  }
}

class ModeJudge : public Judge {
 public:
  ModeJudge(const Part& part, Setup setup) : part_(part), setup_(std::move(setup)) {}

  absl::Status Prepare(const Assignment& assignment) {
    ATWOOD_RETURN_IF_ERROR(ReadIndex());
    Model& model = setup_.model;
    model.graph.set_folding(Graph::Folding::kExact);
    for (size_t i = 0; i < model.coordinates.size(); ++i) {
      if (!setup_.frequency_finder.cyclic()[i]) listed_.push_back(model.coordinates[i].name);
    }
    SamplePlan plan{.keys = {model.lagrangian}, .always_closed = true};
    ATWOOD_ASSIGN_OR_RETURN(std::vector<AnswerName> names, Names(assignment, plan));
    reader_.emplace(model, model.graph, std::move(names), false);
    ATWOOD_ASSIGN_OR_RETURN(const auto space,
                            SampleSpace::Make(assignment, part_, setup_, plan, false));
    ATWOOD_RETURN_IF_ERROR(ChooseTrials(space->samples()));
    crossing_ = FindCrossing(setup_, *space, index_);
    return absl::OkStatus();
  }

  AnswerReading Preview(const Answer& answer) const override {
    Graph graph = setup_.model.graph;
    const absl::StatusOr<std::vector<CompoundReading>> readings = Read(answer.content, graph);
    if (!readings.ok()) return Unreadable(readings.status()).reading;
    AnswerReading shown = Shown(readings->front());
    if (!shown.notes.empty()) shown.notes.emplace_back("the reading that earns most will count");
    return shown;
  }

  absl::StatusOr<Grade> Assess(const Answer& answer,
                               absl::Span<const Setting> /*variant*/) const override {
    Graph graph = setup_.model.graph;
    const absl::StatusOr<std::vector<CompoundReading>> readings = Read(answer.content, graph);
    if (!readings.ok()) return Unreadable(readings.status());
    Allowance allowance(16'000'000);
    std::optional<Grade> best;
    for (const CompoundReading& reading : *readings) {
      Grade grade = GradeOf(reading, graph, allowance);
      if (!best || grade.verdict < best->verdict) best = std::move(grade);
      if (best->verdict == Verdict::kCorrect || allowance.spent()) break;
    }
    return *std::move(best);
  }

  absl::Status Check(absl::Span<const Setting> /*variant*/) const override {
    if (!crossing_) return absl::OkStatus();
    return BadInput(
        part_.mode->PlaceAt(),
        absl::StrCat("modes ", *crossing_ + 1, " and ", *crossing_ + 2,
                     " change places as the parameters change, so no one shape is right"),
        "keep them in order with `assume`, or tie parameters under `given`");
  }

  std::vector<Diagnostic> Warnings(absl::Span<const Setting> /*variant*/) const override {
    const auto is_one_frequency = [&](const Trial& trial) {
      for (size_t k = 0; k + 1 < setup_.frequencies.size(); ++k) {
        if (trial.modes.GapAbove(k) > 1e-9) return false;
      }
      return true;
    };
    if (listed_.size() > setup_.frequencies.size() ||
        !std::ranges::all_of(trials_, is_one_frequency)) {
      return {};
    }
    return {{part_.key.PlaceAt(), "there is only one frequency, so any shape is right",
             "ask for `omega_1` as a `formula`"}};
  }

  std::vector<std::string> names() const override { return reader_->offered(); }

  std::string instructions() const override {
    return "Give the amplitudes of " + QuotedList(listed_) +
           " as a list, in that order and with commas between them. Any multiple will do.";
  }

  size_t bytes() const override {
    const size_t n = setup_.model.coordinates.size();
    return trials_.size() * sizeof(Ball) * (trials_.front().point.size() + 4 * n * n);
  }

 private:
  struct Trial {
    Point point;
    NormalModes modes;
  };

  absl::Status ReadIndex() {
    if (part_.about.empty()) {
      return BadInput(part_.key.PlaceAt(), "a mode needs an equilibrium under `about`",
                      "write it as in `about: {theta: 0}`");
    }
    const size_t count = setup_.frequencies.size();
    if (count == 0) {
      return BadInput(
          part_.about.front().key.PlaceAt(),
          setup_.frequency_finder.steady()
              ? "there are no normal modes, since nothing is free to move"
              : "there are no normal modes, since the linearised equations change with time");
    }
    if (!absl::SimpleAtoi(part_.mode->text, &index_) || index_ < 1 || index_ > count) {
      return BadInput(part_.mode->PlaceAt(),
                      absl::StrCat("`mode` must be a whole number from 1 to ", count, ", not ",
                                   Quoted(part_.mode->text)),
                      "modes count from the lowest frequency, zeros included");
    }
    --index_;
    return absl::OkStatus();
  }

  absl::StatusOr<std::vector<AnswerName>> Names(const Assignment& assignment, SamplePlan& plan) {
    ATWOOD_ASSIGN_OR_RETURN(std::vector<AnswerName> names,
                            NamesFor(assignment, part_, setup_, {}, std::nullopt));
    Graph& g = setup_.model.graph;
    for (AnswerName& entry : names) {
      if (!g.IsConstant(entry.meaning)) {
        entry.refusal = "a mode's shape is constant, so it may not use " + Quoted(entry.name);
      }
      plan.needs_frequencies =
          plan.needs_frequencies || std::ranges::count(setup_.frequencies, entry.meaning) > 0;
    }
    // The usual names of an arbitrary amplitude, which are accepted but not offered.
    for (const char* name : {"A", "C"}) {
      if (std::ranges::count(names, name, &AnswerName::name) > 0) continue;
      plan.arbitrary.push_back(g.Symbol(name, kParameter));
      names.push_back({name, plan.arbitrary.back(), true});
    }
    return names;
  }

  absl::Status ChooseTrials(const std::vector<Sample>& samples) {
    Allowance allowance(24'000'000);
    // Samples share their parameters in pairs.
    for (size_t i = 0; i < samples.size() && trials_.size() < kMostTrials; i += 2) {
      std::optional<NormalModes> modes = NormalModes::At(setup_, samples[i].point, allowance);
      if (allowance.spent()) break;
      if (!modes) continue;
      if (!modes->has_real_shapes()) {
        return BadInput(part_.key.PlaceAt(),
                        "these modes have no real shapes, since gyroscopic forces or damping put "
                        "the coordinates out of step",
                        "remove those with `given`, or ask for the frequencies as `formula` parts");
      }
      trials_.push_back({samples[i].point, *std::move(modes)});
    }
    if (trials_.size() >= kFewestTrials) return absl::OkStatus();
    return BadInput(part_.key.PlaceAt(),
                    allowance.spent() ? "finding the modes takes more work than one part is allowed"
                                      : "the mass matrix is singular at `about`",
                    "ask about a smaller model, in coordinates that are regular there");
  }

  absl::StatusOr<std::vector<CompoundReading>> Read(absl::string_view content, Graph& graph) const {
    ATWOOD_ASSIGN_OR_RETURN(const CompoundText text, CompoundText::OfAnswer(content));
    ATWOOD_ASSIGN_OR_RETURN(const ShapeText cut, CutShape(text, *reader_, listed_));
    return ReadCompound(*reader_, cut.formulas, cut.definitions, graph);
  }

  AnswerReading Shown(const CompoundReading& reading) const {
    const auto entries = absl::MakeConstSpan(reading.latex).subspan(0, listed_.size());
    const bool has_factor = reading.latex.size() > listed_.size();
    return {absl::StrCat(reading.definitions, has_factor ? reading.latex.back() + " \\cdot " : "",
                         "\\left(", absl::StrJoin(entries, ",\\; "), "\\right)"),
            reading.notes};
  }

  Grade GradeOf(const CompoundReading& reading, const Graph& graph, Allowance& allowance) const {
    const Circuit formulas(graph, reading.formulas);
    Finding worst = Finding::kThatMode;
    size_t right = 0;
    for (const auto& [point, modes] : trials_) {
      const Row values = formulas.At(point, allowance);
      const Ball factor = values.size() > listed_.size() ? values.back() : Ball(1);
      Row shape;
      auto next = values.begin();
      for (const bool cyclic : setup_.frequency_finder.cyclic()) {
        shape.push_back(cyclic ? Ball() : factor * *next++);
      }
      const Finding finding = modes.Try(shape, index_, allowance);
      if (allowance.spent()) return Unreadable(TooInvolved(), Shown(reading));
      right += finding == Finding::kThatMode ? 1 : 0;
      worst = std::max(worst, finding);
    }
    // At extreme values a right shape may cancel to nothing.
    if (worst <= Finding::kZero && 4 * right >= 3 * trials_.size()) {
      return {.verdict = Verdict::kCorrect, .reading = Shown(reading)};
    }
    if (worst == Finding::kUnclear) {
      return Unreadable(
          BadInput({}, "the answer overflows, or cancels so far that nothing is left to judge",
                   "write it in a simpler form"),
          Shown(reading));
    }
    return {
        .verdict = Verdict::kIncorrect, .feedback = {Feedback(worst)}, .reading = Shown(reading)};
  }

  const Part& part_;
  Setup setup_;
  size_t index_ = 0;                 // From 0.
  std::vector<std::string> listed_;  // The coordinates, less those that a steady motion eliminates.
  std::optional<AnswerReader> reader_;
  std::vector<Trial> trials_;
  std::optional<size_t> crossing_;
};

}  // namespace
}  // namespace mode_internal

MadeJudge NewModeJudge(const Assignment& assignment, const Part& part, Setup setup) {
  auto judge = std::make_unique<mode_internal::ModeJudge>(part, std::move(setup));
  ATWOOD_RETURN_IF_ERROR(judge->Prepare(assignment));
  return judge;
}

}  // namespace atwood
