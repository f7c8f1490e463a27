// Numbers, names and units, written for people.

const superscripts = "⁰¹²³⁴⁵⁶⁷⁸⁹";
const subscripts = "₀₁₂₃₄₅₆₇₈₉";
const letters = new Map(
  Object.entries({
    alpha: "α", beta: "β", gamma: "γ", delta: "δ", epsilon: "ε", zeta: "ζ", eta: "η", theta: "θ",
    kappa: "κ", lambda: "λ", mu: "μ", nu: "ν", xi: "ξ", rho: "ρ", sigma: "σ", tau: "τ", phi: "φ",
    chi: "χ", psi: "ψ", omega: "ω", Gamma: "Γ", Delta: "Δ", Theta: "Θ", Lambda: "Λ", Phi: "Φ", Omega: "Ω",
    l: "ℓ", // Not to be taken for I.
  }),
);

function inScript(digits: string, script: string): string {
  return digits.replace(/\d/g, (digit) => script.charAt(Number(digit))).replace("-", "⁻");
}

export function powerOfTen(exponent: number): string {
  return exponent === 0 ? "1" : `10${inScript(String(exponent), superscripts)}`;
}

export function numberText(value: number, digits = 3): string {
  if (!Number.isFinite(value)) return "–";
  const size = Math.abs(value);
  const [mantissa = "", exponent = ""] = value.toExponential(digits - 1).split("e");
  const plain = size === 0 || (size >= 1e-3 && size < 1e5);
  const text = plain ? String(Number(value.toPrecision(digits))) : `${Number(mantissa)}×${powerOfTen(Number(exponent))}`;
  return text.replace("-", "−").replace(/^1×/, "");
}

export function unitText(unit: string): string {
  return unit.replace(/\^(-?\d+)(?![.\d])/g, (_, power: string) => inScript(power, superscripts));
}

export function withUnit(value: number, unit: string, digits = 3): string {
  return `${numberText(value, digits)} ${unitText(unit)}`.trim();
}

export function spaced(name: string): string {
  return name.replaceAll("_", " ");
}

// "theta1'" gives "θ₁′", "p_theta" gives "p_θ", and "top_w3" gives "top ω₃".
export function symbol(name: string): string {
  const [, body, ending] = /^(\w+)_(phi|theta|psi|w[123])$/.exec(name) ?? [];
  if (/^p_[A-Za-z]/.test(name)) return `p_${symbol(name.slice(2))}`;
  if (body && ending) return `${spaced(body)} ${symbol(ending.replace("w", "omega"))}`;
  const [, stem, digits = "", primes = ""] = /^([A-Za-z]+)_?(\d*)('*)$/.exec(name) ?? [];
  const letter = stem === undefined ? undefined : (letters.get(stem) ?? (stem.length <= 2 ? stem : undefined));
  return letter === undefined ? spaced(name) : letter + inScript(digits, subscripts) + "′".repeat(primes.length);
}

export function axisTitle({ name, unit }: { name: string; unit: string }): string {
  return unit ? `${symbol(name)} (${unitText(unit)})` : symbol(name);
}

export type Range = [number, number];

// The least and the greatest of the finite values; the wrong way round if there are none.
export function extent(lists: Iterable<Iterable<number>>): Range {
  let [low, high] = [Infinity, -Infinity];
  for (const list of lists) {
    for (const value of list) {
      if (!Number.isFinite(value)) continue;
      low = Math.min(low, value);
      high = Math.max(high, value);
    }
  }
  return [low, high];
}
