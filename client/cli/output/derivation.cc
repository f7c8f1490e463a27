#include "client/cli/output/derivation.h"

#include <algorithm>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "client/cli/output/report.h"
#include "client/cli/terminal/text.h"

namespace atwood::cli {
namespace {

bool HasForces(const v1::Derivation& derivation) {
  return std::ranges::any_of(derivation.equations(), [](const v1::EquationOfMotion& equation) {
    return equation.force().text() != "0";
  });
}

std::string EnergyVerdict(const v1::Derivation& derivation) {
  const v1::Conservation verdict = derivation.energy_conservation();
  return absl::StrCat("E is ",
                      verdict == v1::CONSERVATION_CONSERVED         ? "conserved"
                      : verdict == v1::CONSERVATION_BETWEEN_IMPACTS ? "conserved between impacts"
                                                                    : "not conserved",
                      ": ", derivation.energy_reason(), ".");
}

Rows FrictionRows(const v1::Derivation& derivation) {
  Rows rows;
  for (const v1::Friction& friction : derivation.frictions()) {
    for (const v1::Formula& law : friction.sliding()) {
      rows.push_back({friction.name() + " slides:", law.text()});
    }
    rows.push_back({friction.name() + " sticks:",
                    absl::StrCat(friction.sticking().text(), ", while ", friction.limit().text())});
  }
  return rows;
}

// `row` with `count` taken from each number that ends a name, as the 7 does in x7.
std::string WithIndicesLowered(const std::vector<std::string>& row, int count) {
  const std::string text = absl::StrJoin(row, " ");
  std::string lowered;
  for (size_t at = 0; at < text.size();) {
    const size_t end = std::min(text.find_first_not_of("0123456789", at), text.size());
    const bool follows_name = at > 0 && (absl::ascii_isalpha(text[at - 1]) || text[at - 1] == '_');
    if (int index = 0; follows_name && absl::SimpleAtoi(text.substr(at, end - at), &index)) {
      absl::StrAppend(&lowered, index - count);
      at = end;
    } else {
      lowered += text[at++];
    }
  }
  return lowered;
}

// A section in which the middle of each long run of like rows is left out.
std::string FoldedSection(const std::string& heading, const Rows& rows) {
  constexpr int kShortestFolded = 12;
  Rows shown;
  for (int first = 0, count = 1; first < std::ssize(rows); first += count) {
    const std::string pattern = WithIndicesLowered(rows[first], 0);
    count = 1;
    while (first + count < std::ssize(rows) &&
           WithIndicesLowered(rows[first + count], count) == pattern)
      ++count;
    for (int k = 0; k < count; ++k) {
      if (count < kShortestFolded || k == 0 || k == count - 1) {
        shown.push_back(rows[first + k]);
      } else if (k == 1) {
        shown.emplace_back(rows[first].size()).back() =
            absl::StrCat("… and ", count - 2, " more like it, up to");
      }
    }
  }
  return Section(heading, shown);
}

std::string HamiltonSections(const v1::HamiltonsEquations& hamilton) {
  Rows energy = {{"H = " + hamilton.hamiltonian().text()}}, velocities, forces;
  if (!hamilton.implicit_reason().empty()) {
    energy.push_back(
        {absl::StrCat("The rates are not solved for: ", hamilton.implicit_reason(), ".")});
  }
  for (const v1::CanonicalPair& pair : hamilton.pairs()) {
    velocities.push_back({pair.velocity().text()});
    forces.push_back({pair.force().text()});
  }
  velocities.insert(velocities.end(), forces.begin(), forces.end());
  return Section("Hamiltonian", energy) + FoldedSection("Hamilton's equations", velocities);
}

Rows KinematicsRows(const v1::Derivation& derivation) {
  Rows rows;
  for (const v1::Formula& law : derivation.kinematics()) rows.push_back({law.text()});
  return rows;
}

Rows ConservationRows(const v1::Derivation& derivation) {
  Rows rows = {{"E = " + derivation.energy().text()}, {EnergyVerdict(derivation)}};
  for (const v1::ConservedMomentum& each : derivation.conserved_momenta()) {
    const std::string &name = each.symbol().text(), &formula = each.formula().text();
    rows.push_back({absl::StrCat(
        name, formula == name ? "" : " = " + formula, " is conserved: ", each.symmetry(),
        each.changes_lagrangian() ? ", which changes L only by a total derivative." : ".")});
  }
  if (derivation.conserved_momenta().empty()) rows.push_back({"No conserved momentum was found."});
  return rows;
}

Rows EffectivePotentialRows(const v1::Derivation& derivation) {
  if (!derivation.has_effective_potential()) return {};
  const v1::EffectivePotential& reduced = derivation.effective_potential();
  return {{absl::StrCat("E = m_eff*", reduced.coordinate(), "'^2/2 + V_eff")},
          {"m_eff = " + reduced.inertia().text()},
          {"V_eff = " + reduced.potential().text()}};
}

}  // namespace

std::string DerivationText(const std::string& title, const v1::Derivation& derivation) {
  Rows energies, momenta, forces, equations, constraints;
  if (derivation.has_kinetic()) {
    energies = {{"T = " + derivation.kinetic().text()}, {"V = " + derivation.potential().text()}};
  }
  if (derivation.has_lagrangian()) energies.push_back({"L = " + derivation.lagrangian().text()});
  for (const v1::EquationOfMotion& each : derivation.equations()) {
    forces.push_back({absl::StrCat(each.force_symbol().text(), " = ", each.force().text())});
    if (derivation.from_hamiltonian()) continue;
    momenta.push_back({absl::StrCat(each.momentum_symbol().text(), " = ", each.momentum().text())});
    equations.push_back({each.coordinate() + ":", each.equation().text()});
  }
  for (const v1::Constraint& constraint : derivation.constraints()) {
    constraints.push_back({constraint.name() + ":", constraint.relation().text()});
  }
  const std::string text = absl::StrCat(
      title.empty() ? "" : OneLine(title) + "\n", Section("Lagrangian", energies),
      FoldedSection("Momenta", momenta),
      FoldedSection("Generalised forces", HasForces(derivation) ? forces : Rows{{"none"}}),
      FoldedSection("Constraints, each named for its force", constraints),
      Section("Friction", FrictionRows(derivation)),
      FoldedSection("Equations of motion", equations),
      Section("Axes of free bodies: NAME_z3 is the z component of axis 3",
              KinematicsRows(derivation)),
      HamiltonSections(derivation.hamilton()),
      FoldedSection("Conservation", ConservationRows(derivation)),
      Section("Effective potential", EffectivePotentialRows(derivation)));
  return text.substr(title.empty() ? 1 : 0);
}

std::string DerivationLatex(const v1::Derivation& derivation) {
  constexpr char kConserved[] = " \\quad \\text{(conserved)}";
  std::vector<std::string> lines;
  if (derivation.has_kinetic()) {
    lines = {"T = " + derivation.kinetic().latex(), "V = " + derivation.potential().latex()};
  }
  if (derivation.has_lagrangian()) lines.push_back("L = " + derivation.lagrangian().latex());
  for (const v1::EquationOfMotion& each : derivation.equations()) {
    if (derivation.from_hamiltonian()) break;
    lines.push_back(absl::StrCat(each.momentum_symbol().latex(), " = ", each.momentum().latex(),
                                 each.momentum_conserved() ? kConserved : ""));
  }
  for (const v1::EquationOfMotion& each : derivation.equations()) {
    if (HasForces(derivation))
      lines.push_back(absl::StrCat(each.force_symbol().latex(), " = ", each.force().latex()));
  }
  for (const v1::Constraint& constraint : derivation.constraints()) {
    lines.push_back(
        absl::StrCat(constraint.multiplier().latex(), ": \\quad ", constraint.relation().latex()));
  }
  for (const v1::Friction& friction : derivation.frictions()) {
    for (const v1::Formula& law : friction.sliding()) {
      lines.push_back(law.latex() + " \\quad \\text{(sliding)}");
    }
    lines.push_back(absl::StrCat(friction.sticking().latex(), ", \\quad ", friction.limit().latex(),
                                 " \\quad \\text{(sticking)}"));
  }
  for (const v1::EquationOfMotion& each : derivation.equations()) {
    if (!derivation.from_hamiltonian()) lines.push_back(each.equation().latex());
  }
  for (const v1::Formula& law : derivation.kinematics()) lines.push_back(law.latex());
  lines.push_back("H = " + derivation.hamilton().hamiltonian().latex());
  for (const v1::CanonicalPair& pair : derivation.hamilton().pairs()) {
    lines.push_back(absl::StrCat(pair.velocity().latex(), ", \\quad ", pair.force().latex()));
  }
  const v1::Conservation verdict = derivation.energy_conservation();
  lines.push_back(absl::StrCat("E = ", derivation.energy().latex(),
                               verdict == v1::CONSERVATION_CONSERVED ? kConserved
                               : verdict == v1::CONSERVATION_BETWEEN_IMPACTS
                                   ? " \\quad \\text{(conserved between impacts)}"
                                   : ""));
  for (const v1::ConservedMomentum& each : derivation.conserved_momenta()) {
    const std::string line =
        absl::StrCat(each.symbol().latex(), " = ", each.formula().latex(), kConserved);
    if (std::ranges::count(lines, line) == 0) lines.push_back(line);
  }
  if (derivation.has_effective_potential()) {
    const v1::EffectivePotential& reduced = derivation.effective_potential();
    lines.push_back("V_{\\mathrm{eff}} = " + reduced.potential().latex());
    lines.push_back("m_{\\mathrm{eff}} = " + reduced.inertia().latex());
  }
  return absl::StrCat("\\begin{gather*}\n  ", absl::StrJoin(lines, " \\\\\n  "),
                      "\n\\end{gather*}\n");
}

}  // namespace atwood::cli
