// A model file, read and checked: its names, its Lagrangian and forces as formulas, and its values
// as they were written.

#ifndef ATWOOD_CORE_MODEL_MODEL_H_
#define ATWOOD_CORE_MODEL_MODEL_H_

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "base/diagnostic.h"
#include "base/source_text.h"
#include "core/formula/graph/graph.h"
#include "core/formula/units/units.h"
#include "core/model/body.h"
#include "core/model/drawing.h"
#include "core/model/families/sizes.h"

namespace atwood {

inline constexpr int kMaxModelBytes = 256 * 1024;
inline constexpr int kMaxCoordinates = 256;
inline constexpr int kMaxConstraints = 1024;
inline constexpr int kMaxFrictions = 64;
// In any one section of a file.
inline constexpr int kMaxEntries = 1024;

// A name with a value as it was written: "2.5 cm" or "3*m".
struct WrittenValue {
  std::string name;
  SourceText key;  // The name as written.
  SourceText value;
};

struct Preset {
  std::string name;
  std::vector<WrittenValue> values;
};

struct NamedFormula {
  std::string name;
  SourceText key;
  Expr formula;
};

struct Coordinate {
  std::string name;
  SourceText key;
  Expr position;      // The symbol q.
  Expr rate;          // The symbol q', or in a canonical model p.
  Expr acceleration;  // The symbol q'', or in a canonical model p'.
  Expr force;         // Q: applied forces and dissipation together.
  Expr velocity;      // q' as a formula: `rate`, or in a canonical model ∂H/∂p.
  // Set where the initial value is not given, but follows from the parameters, the stand-ins and
  // the positions that are given.
  std::optional<Expr> start_position, start_rate;
};

// An initial value that is given in place of those of some coordinates or rates, such as the
// angular velocity of a free body. It is 0 by default.
struct StandIn {
  std::string name;
  Expr symbol;
  std::optional<Dimension> dimension;  // Set for an angle or an angular velocity.
};

enum class ConstraintKind { kPosition, kVelocity, kInequality };

// Says that `function` is zero or, for an inequality, not negative.
struct Constraint {
  std::string name;
  SourceText key;
  Expr force;  // The symbol λ.
  ConstraintKind kind = ConstraintKind::kPosition;
  Expr left, right;  // As written.
  Expr function;
  Expr restitution;  // A formula of the parameters.
};

// Coulomb friction on a line, or on a surface if there are two of `slip` and `forces`. Its force
// acts on each coordinate through ∂slip/∂q', and is not a part of Coordinate::force.
struct Friction {
  std::string name;
  SourceText key;
  std::vector<Expr> forces;  // The symbols of its columns: the force along each of `slip`.
  std::vector<Expr> slip;    // The sliding velocity, which is linear in the rates.
  // The size of the force while it slides, and the most that it can hold. They may use the forces
  // of constraints.
  Expr kinetic, static_limit;
};

// Ends the run when `excess` turns positive, or reaches zero if `inclusive`.
struct Stop {
  std::string name;
  SourceText key;
  Expr excess;
  bool inclusive = false;
};

enum class Direction { kBoth, kRising, kFalling };

// Reported when `difference` crosses zero in `direction`.
struct Crossing {
  std::string name;
  SourceText key;
  Expr difference;
  Direction direction = Direction::kBoth;
};

// Every list is in the file's order, and every Expr belongs to `graph`, with `define` names
// already written out.
struct Model {
  std::string file_name;
  std::string text;
  std::string title;
  std::string description;

  Graph graph;
  Expr time;
  std::vector<WrittenValue> parameters;
  std::vector<Expr> parameter_symbols;
  std::vector<Coordinate> coordinates;
  std::vector<NamedFormula> definitions;

  // L = kinetic - potential + unsplit. The particles' shares are in the first two; `unsplit` is the
  // file's `lagrangian` key.
  Expr lagrangian;
  Expr kinetic;
  Expr potential;
  Expr unsplit;
  Expr energy;  // q'·∂L/∂q' - L.
  // A canonical model is given by a Hamiltonian, and its state is q and p in place of q and q'. Its
  // `energy` is H. Its `lagrangian` is -H, whose derivatives by q and t are those of L, and it has
  // no constraints, frictions or particles.
  bool canonical = false;

  std::vector<Constraint> constraints;
  std::vector<Friction> frictions;

  // These are kept for drawing. The energies and forces above already include them.
  std::vector<Particle> particles;  // The file's, and then the centre of each body.
  std::vector<Body> bodies;
  Components gravity;
  std::shared_ptr<const Drawing> drawing;  // Null if the file has none.

  std::vector<WrittenValue> initial;  // Named as the symbols of coordinates, rates and stand-ins.
  std::vector<StandIn> stand_ins;
  std::optional<WrittenValue> duration;
  std::vector<Stop> stops;
  std::vector<Crossing> events;
  // The file's come after those that every model of its kind has: the angular velocity of a free
  // body, or whichever of q' and p is not the state of a model with a Hamiltonian.
  std::vector<NamedFormula> outputs;
  std::vector<NamedFormula> invariants;
  std::vector<Preset> presets;

  // The families have been written out for these sizes, so no run may have others.
  Sizes sizes;
  SizeChoice size_choice;                        // What replaced the sizes in `text`.
  std::set<std::string> presets_of_other_sizes;  // They may name members that this model lacks.

  // Warnings about what can be integrated, but is probably not what was meant.
  std::vector<Diagnostic> notices;
  // Set for the model of an assignment, in which an ambiguous value such as `M: 3 m` is not
  // refused. A published assignment must still open, so its grader calls CheckMeaning itself.
  bool lenient = false;
};

// One member of every coordinate, such as &Coordinate::rate.
std::vector<Expr> EachCoordinate(const Model& model, Expr Coordinate::* member);

// q'·∂L/∂q' - L, or H in a canonical model, for the `lagrangian` that the model has now.
Expr EnergyOf(Model& model);

// The symbol of each column of force: those of the constraints, and then those of the frictions.
std::vector<Expr> ForceSymbols(const Model& model);

// In these three, `graph` is the model's or a copy. The first is Coulomb's law: the force along
// each component of the slip s, while it slides, is -kinetic s/|s|.
std::vector<Expr> SlidingForces(const Friction& friction, Graph& graph);
Expr SquaredSlip(const Friction& friction, Graph& graph);
// Adds to the force on each coordinate its share of those `along` the components of the slip.
void AddFrictionShares(const Model& model, const Friction& friction, absl::Span<const Expr> along,
                       Graph& graph, std::vector<Expr>& forces);

// The refusal of a model whose formulas have exhausted a graph.
absl::Status TooLarge(const Model& model);

}  // namespace atwood

#endif  // ATWOOD_CORE_MODEL_MODEL_H_
