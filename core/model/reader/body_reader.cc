#include "core/model/reader/body_reader.h"

#include <algorithm>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/formula/tokens/lexer.h"
#include "core/model/reader/particle_reader.h"
#include "core/model/rotation.h"

namespace atwood::reader_internal {
namespace {

constexpr absl::string_view kAxisNames[] = {"x", "y", "z"};
constexpr absl::string_view kEulerAngleNames[] = {"phi", "theta", "psi"};
constexpr absl::string_view kBodyExample =
    "rod: {mass: m, inertia: m*l^2/12, position: [x, y], angle: theta}";
constexpr absl::string_view kTurnsExample = "turns: [z: phi, x: theta, z: psi]";
constexpr size_t kMaxTurns = 8;

Vector3 InThree(const Components& components) {
  Vector3 vector{};
  std::ranges::copy(components, vector.begin());
  return vector;
}

// One entry of `bodies`. It holds no formulas, so each method reads those that it needs with the
// meanings that names have by then.
class BodyEntry {
 public:
  BodyEntry(Reading& reading, const YamlNode& node, int index)
      : r_(reading), g_(reading.g), node_(node), index_(index) {}

  absl::Status Declare() const {
    ATWOOD_RETURN_IF_ERROR(CheckOutline());
    if (node_.Find("orientation") != nullptr) ATWOOD_RETURN_IF_ERROR(DeclareEulerParameters());
    ATWOOD_RETURN_IF_ERROR(DeclarePoints());
    const BodyEntry entry = *this;
    for (int k = 0; k < 3; ++k) {
      Offer(kAxisNames[k], [entry, k] { return entry.Component(entry.node_.Find("centre"), k); });
      if (node_.Find("angle") != nullptr) continue;
      const auto of_rotation = [entry, k](auto vector_of) {
        return [entry, k, vector_of]() -> absl::StatusOr<Expr> {
          ATWOOD_ASSIGN_OR_RETURN(const Rotation rotation, entry.ReadRotation());
          return vector_of(entry.g_, rotation)[k];
        };
      };
      ATWOOD_RETURN_IF_ERROR(Claim(NameOf(absl::StrCat("w", k + 1)), node_.key,
                                   "an angular velocity of " + Quoted(body().name),
                                   of_rotation([](Graph&, const Rotation& r) { return r.spin; })));
      Offer(absl::StrCat("w", kAxisNames[k]),
            of_rotation([](Graph& g, const Rotation& r) { return r.InSpace(g, r.spin); }));
      if (!body().is_free()) continue;
      const Expr angle = EulerAnglesOf(g_, EulerParameters(&Coordinate::position))[k];
      Offer(kEulerAngleNames[k], [angle] { return angle; });
    }
    return absl::OkStatus();
  }

  absl::Status Read() const {
    Body& result = body();
    ATWOOD_RETURN_IF_ERROR(ReadInertia());
    ATWOOD_ASSIGN_OR_RETURN(const Rotation rotation, ReadRotation());
    ATWOOD_ASSIGN_OR_RETURN(result.origin, Vector("position", kOfPosition));
    ATWOOD_ASSIGN_OR_RETURN(result.angle, Formula("angle", kOfPosition));
    for (int k = 0; k < 3; ++k) result.axes[k].assign(&rotation.axes[k][0], rotation.axes[k].end());
    result.spin.assign(rotation.spin.begin(), rotation.spin.end());
    ATWOOD_RETURN_IF_ERROR(AddCentre(rotation));
    ATWOOD_RETURN_IF_ERROR(AddTurning());
    ATWOOD_ASSIGN_OR_RETURN(const Items points, Points());
    for (const YamlNode& point : points) {
      ATWOOD_ASSIGN_OR_RETURN(Components position, Locate(&point));
      result.points.push_back({*PlainName(point.key.text), std::move(position)});
    }
    return absl::OkStatus();
  }

 private:
  Body& body() const { return r_.model.bodies[index_]; }
  std::string NameOf(absl::string_view part) const { return absl::StrCat(body().name, "_", part); }
  std::string Subject(absl::string_view key) const {
    return absl::StrCat("the ", Quoted(key), " of ", Quoted(body().name));
  }
  absl::StatusOr<Expr> Formula(absl::string_view key, int roles) const {
    return r_.formulas.Formula(node_.Find(key), {Subject(key), roles});
  }
  absl::StatusOr<Components> Vector(absl::string_view key, int roles) const {
    return r_.formulas.Vector(node_.Find(key), {Subject(key), roles});
  }
  absl::StatusOr<Items> Points() const {
    return AsMap(node_.Find("points"), "`points`", "points: {end: [0, -l]}");
  }

  absl::Status CheckOutline() const {
    const std::string name = Quoted(body().name);
    ATWOOD_RETURN_IF_ERROR(AsMap(&node_, "a body", kBodyExample).status());
    ATWOOD_RETURN_IF_ERROR(CheckKeys(node_, {"mass", "inertia", "position", "centre", "points",
                                             "angle", "turns", "orientation", "force", "torque"}));
    for (const char* key : {"mass", "inertia", "position"}) {
      ATWOOD_RETURN_IF_ERROR(Required(node_, key, name).status());
    }
    int ways = 0;
    for (const char* key : {"angle", "turns", "orientation"}) ways += node_.Find(key) ? 1 : 0;
    if (ways != 1) {
      return BadInput(node_.key.PlaceAt(),
                      absl::StrCat(name, " needs ", ways > 1 ? "just " : "",
                                   "one of `angle`, `turns` and `orientation`"),
                      absl::StrCat("write `angle: theta` in the plane, and in space `",
                                   kTurnsExample, "` or `orientation: free`"));
    }
    const YamlNode* orientation = node_.Find("orientation");
    if (orientation == nullptr || orientation->source.text == "free") return absl::OkStatus();
    return BadInput(
        orientation->key.PlaceAt(), "`orientation` can only be `free`",
        absl::StrCat("give its start under `initial`, as Euler's angles ", Quoted(NameOf("phi")),
                     ", ", Quoted(NameOf("theta")), " and ", Quoted(NameOf("psi"))));
  }

  // A name that nothing else may have.
  absl::Status Claim(const std::string& name, SourceText key, const std::string& kind,
                     std::function<absl::StatusOr<Expr>()> read) const {
    key.text = name;
    ATWOOD_RETURN_IF_ERROR(r_.names.Declare(key, kind).status());
    r_.definitions.push_back({{name, key, key}, std::move(read), true});
    return absl::OkStatus();
  }

  // A name of the body's that the file may use for something else, as `position: [ball_x, ball_y]`
  // does.
  void Offer(absl::string_view part, std::function<absl::StatusOr<Expr>()> read) const {
    const std::string name = NameOf(part);
    if (!r_.names.Has(name))
      r_.definitions.push_back({{name, node_.key, node_.key}, std::move(read), true});
  }

  absl::Status DeclarePoints() const {
    ATWOOD_ASSIGN_OR_RETURN(const Items points, Points());
    for (const YamlNode& point : points) {
      // Only its components stand in formulas, so a constraint may share its name.
      ATWOOD_ASSIGN_OR_RETURN(const std::string name, Declarations().Declare(point.key, "a point"));
      if (r_.definitions.size() >= kMaxBodyNames) {
        return BadInput(point.key.PlaceAt(), "the bodies have too many points");
      }
      for (int k = 0; k < 3; ++k) {
        ATWOOD_RETURN_IF_ERROR(
            Claim(absl::StrCat(name, "_", kAxisNames[k]), point.key,
                  "a component of the point " + Quoted(name),
                  [entry = *this, &point, k] { return entry.Component(&point, k); }));
      }
    }
    return absl::OkStatus();
  }

  absl::Status DeclareEulerParameters() const {
    Model& model = r_.model;
    const int first = body().euler_parameters = static_cast<int>(model.coordinates.size());
    for (int k = 0; k < kEulerParameters; ++k) {
      ATWOOD_RETURN_IF_ERROR(r_.AddCoordinate(NameOf(absl::StrCat("e", k)), node_.key));
    }
    const Quaternion e = EulerParameters(&Coordinate::position);
    for (int k = 0; k < kEulerParameters; ++k) {
      const Expr unit = g_.Div(e[k], g_.Make(Op::kSqrt, g_.Dot(e, e)));
      ATWOOD_RETURN_IF_ERROR(Claim(model.coordinates[first + k].name, node_.key,
                                   "an Euler parameter of " + Quoted(body().name),
                                   [unit] { return unit; }));
    }
    const auto stand_in = [&](const std::string& name, const Dimension& dimension) {
      model.stand_ins.push_back({name, g_.Symbol(name, kAuxiliary), dimension});
      return model.stand_ins.back().symbol;
    };
    Vector3 angles, spin;
    for (int k = 0; k < 3; ++k) {
      SourceText key = node_.key;
      key.text = NameOf(kEulerAngleNames[k]);
      if (r_.scope.Find(key.text) != nullptr) {
        return r_.names.Declare(key, "a starting angle of " + Quoted(body().name)).status();
      }
      angles[k] = stand_in(key.text, {});
    }
    for (int k = 0; k < 3; ++k) {
      spin[k] = stand_in(NameOf(absl::StrCat("w", k + 1)), Dimension{}.Times(kTimeDimension, -1));
    }
    const Quaternion start = EulerParametersOf(g_, angles), rates = RatesOf(g_, start, spin);
    for (int k = 0; k < kEulerParameters; ++k) {
      model.coordinates[first + k].start_position = start[k];
      model.coordinates[first + k].start_rate = rates[k];
    }
    return absl::OkStatus();
  }

  Quaternion EulerParameters(Expr Coordinate::* member) const {
    const Coordinate* e = &r_.model.coordinates[body().euler_parameters];
    return {e[0].*member, e[1].*member, e[2].*member, e[3].*member};
  }

  absl::StatusOr<Rotation> ReadRotation() const {
    if (body().is_free()) {
      return Rotation::Of(g_, EulerParameters(&Coordinate::position),
                          EulerParameters(&Coordinate::rate));
    }
    Rotation rotation = Rotation::Identity(g_);
    const auto turn = [&](int axis, const YamlNode* node, absl::string_view key) -> absl::Status {
      ATWOOD_ASSIGN_OR_RETURN(const Expr angle,
                              r_.formulas.Formula(node, {Subject(key), kOfPosition}));
      rotation.Turn(g_, axis, angle, r_.scope.TimeDerivative(g_, angle));
      return absl::OkStatus();
    };
    if (const YamlNode* angle = node_.Find("angle"))
      ATWOOD_RETURN_IF_ERROR(turn(2, angle, "angle"));
    ATWOOD_ASSIGN_OR_RETURN(const Items turns,
                            AsList(node_.Find("turns"), "`turns`", kTurnsExample));
    if (turns.size() > kMaxTurns) {
      return BadInput(node_.Find("turns")->key.PlaceAt(),
                      absl::StrCat("a body may have at most ", kMaxTurns, " `turns`"));
    }
    for (const YamlNode& item : turns) {
      const bool is_pair = item.kind == YamlNode::Kind::kMap && item.items.size() == 1;
      const auto* axis = std::ranges::find(kAxisNames, is_pair ? item.items[0].key.text : "");
      if (axis == std::end(kAxisNames)) {
        return BadInput((is_pair ? item.items[0].key : item.source).PlaceAt(),
                        "each of `turns` is one axis, `x`, `y` or `z`, with its angle",
                        absl::StrCat("write `", kTurnsExample, "`"));
      }
      ATWOOD_RETURN_IF_ERROR(turn(static_cast<int>(axis - kAxisNames), item.items.data(), "turns"));
    }
    return rotation;
  }

  // Where the point that `own` gives in the body's axes is in space. Null gives the origin.
  absl::StatusOr<Components> Locate(const YamlNode* own) const {
    ATWOOD_ASSIGN_OR_RETURN(const Components origin, Vector("position", kOfPosition));
    ATWOOD_ASSIGN_OR_RETURN(
        const Components offset,
        r_.formulas.Vector(own, {Subject(own != nullptr ? own->key.text : ""), kOfPosition}));
    Vector3 place = InThree(origin);
    if (own != nullptr) {
      ATWOOD_ASSIGN_OR_RETURN(const Rotation rotation, ReadRotation());
      place = Sum(g_, place, rotation.InSpace(g_, InThree(offset)));
    }
    const bool is_flat = node_.Find("angle") != nullptr && origin.size() < 3 && offset.size() < 3;
    return Components(place.begin(), place.begin() + (is_flat ? 2 : 3));
  }

  absl::StatusOr<Expr> Component(const YamlNode* own, int axis) const {
    ATWOOD_ASSIGN_OR_RETURN(const Components place, Locate(own));
    return InThree(place)[axis];
  }

  // One formula in the plane, and three in space.
  absl::StatusOr<Components> ReadAxial(absl::string_view key, int roles,
                                       absl::string_view example) const {
    const YamlNode* node = node_.Find(key);
    if (node == nullptr) return Components();
    const bool in_plane = node_.Find("angle") != nullptr;
    const bool is_list = node->kind == YamlNode::Kind::kList;
    if (in_plane && !is_list) {
      ATWOOD_ASSIGN_OR_RETURN(const Expr formula, Formula(key, roles));
      return Components{formula};
    }
    if (!in_plane && is_list && node->items.size() == 3) return Vector(key, roles);
    return BadInput(node->key.PlaceAt(),
                    absl::StrCat(Subject(key), " must be ",
                                 in_plane ? "one formula, since the body turns in the plane"
                                          : "three formulas, since the body turns in space"),
                    in_plane ? "give that about the z axis, or use `turns` in place of `angle`"
                             : absl::StrCat("give those about its own axes, as in ", example));
  }

  absl::Status ReadInertia() const {
    body().inertia_source = node_.Find("inertia")->key;
    ATWOOD_ASSIGN_OR_RETURN(body().inertia,
                            ReadAxial("inertia", kOfPosition, "`[I, I, I]` for a ball"));
    return absl::OkStatus();
  }

  absl::Status AddCentre(const Rotation& rotation) const {
    Particle centre{.name = body().name, .source = node_.Find("position")->source};
    ATWOOD_ASSIGN_OR_RETURN(centre.mass, Formula("mass", kParameter));
    ATWOOD_ASSIGN_OR_RETURN(centre.position, Locate(node_.Find("centre")));
    ATWOOD_ASSIGN_OR_RETURN(centre.force, Vector("force", kOfState));
    ATWOOD_ASSIGN_OR_RETURN(const Components offset, Vector("centre", kOfPosition));
    const auto rate_of = [&](const Components& vector) {
      Vector3 rate = InThree(vector);
      for (Expr& component : rate) component = r_.scope.TimeDerivative(g_, component);
      return rate;
    };
    // The velocity is that of the origin plus `turning`, whose square is shortest in its own axes.
    const Vector3 moving = rate_of(body().origin);
    const Vector3 turning = Sum(g_, Cross(g_, rotation.spin, InThree(offset)), rate_of(offset));
    const Expr mixed = g_.Mul(g_.Number(2), g_.Dot(moving, rotation.InSpace(g_, turning)));
    body().particle = static_cast<int>(r_.model.particles.size());
    AddMass(r_, centre, g_.Add(g_.Add(SquareOf(moving), mixed), SquareOf(turning)));
    return absl::OkStatus();
  }

  Expr SquareOf(const Vector3& vector) const {
    return g_.Add(g_.Add(g_.Pow(vector[0], 2), g_.Pow(vector[1], 2)), g_.Pow(vector[2], 2));
  }

  // The energy of rotation, and the torque.
  absl::Status AddTurning() const {
    Body& result = body();
    const auto spin = absl::MakeConstSpan(result.spin).last(result.inertia.size());
    const auto add = [&](Expr inertia, Expr rate) {
      Expr& kinetic = r_.model.kinetic;
      kinetic = g_.Add(kinetic, g_.Mul(g_.Div(inertia, g_.Number(2)), g_.Pow(rate, 2)));
    };
    for (size_t k = 0; k < spin.size(); ++k) add(result.inertia[k], spin[k]);
    if (result.is_free()) {
      const Quaternion e = EulerParameters(&Coordinate::position);
      result.swelling =
          g_.Mul(g_.Div(g_.Number(2), g_.Dot(e, e)), g_.Dot(e, EulerParameters(&Coordinate::rate)));
      // Any inertia will do. One as large as the others keeps the mass matrix well conditioned.
      ATWOOD_ASSIGN_OR_RETURN(const Components offset, Vector("centre", kOfPosition));
      const Expr mass = r_.model.particles[result.particle].mass;
      const Expr bound = g_.Div(
          g_.Add(g_.Add(result.inertia[0], result.inertia[1]), result.inertia[2]), g_.Number(2));
      add(g_.Add(bound, g_.Mul(mass, SquareOf(InThree(offset)))), result.swelling);
    }
    ATWOOD_ASSIGN_OR_RETURN(const Components torque, ReadAxial("torque", kOfState, "`[0, 0, N]`"));
    r_.AddForceAt(torque, spin, &Coordinate::rate);
    return absl::OkStatus();
  }

  // Three for each point, and about a dozen for each body.
  static constexpr size_t kMaxBodyNames = size_t{16} * kMaxEntries;

  Reading& r_;
  Graph& g_;
  const YamlNode& node_;
  int index_;
};

}  // namespace

absl::Status DeclareBodies(Reading& reading) {
  ATWOOD_ASSIGN_OR_RETURN(const Items items, reading.Section("bodies", kBodyExample));
  for (int i = 0; i < items.size(); ++i) {
    ATWOOD_ASSIGN_OR_RETURN(std::string name, reading.names.Declare(items[i].key, "a body"));
    reading.model.bodies.push_back({std::move(name), items[i].key});
    ATWOOD_RETURN_IF_ERROR(BodyEntry(reading, items[i], i).Declare());
  }
  return absl::OkStatus();
}

absl::Status ReadBodies(Reading& reading) {
  ATWOOD_ASSIGN_OR_RETURN(const Items items, reading.Section("bodies", kBodyExample));
  for (int i = 0; i < items.size(); ++i) {
    ATWOOD_RETURN_IF_ERROR(BodyEntry(reading, items[i], i).Read());
  }
  return absl::OkStatus();
}

}  // namespace atwood::reader_internal
