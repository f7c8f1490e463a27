// A model's derivation, typeset.

import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import katex from "katex";
import "katex/dist/katex.min.css";
import { Conservation, type Derivation, type HamiltonsEquations } from "atwood/v1/model_pb";
import { sentence } from "../server/trouble";
import { scrollByKeys } from "./focus";
import { Cautions, Prose } from "./notice";

// An author's LaTeX can load nothing, and no length in it can exceed `maxSize` ems.
export function typeset(latex: string, place: HTMLElement, displayMode = false): void {
  katex.render(latex, place, { displayMode, throwOnError: false, strict: false, trust: false, maxSize: 20 });
  scrollByKeys(place);
}

export function Maths({ latex }: { latex: string }): JSX.Element {
  const place = useRef<HTMLParagraphElement>(null);
  useEffect(() => {
    // In a line of text KaTeX can break a long formula.
    if (place.current) typeset(`\\displaystyle ${latex}`, place.current);
  }, [latex]);
  return <p class="maths" ref={place} />;
}

function Formulas({ formulas }: { formulas: string[] }): JSX.Element {
  return <>{formulas.map((latex, i) => <Maths key={i} latex={latex} />)}</>;
}

function Group({ title, formulas }: { title: string; formulas: string[] }): JSX.Element | null {
  return formulas.length === 0 ? null : <div><h2>{title}</h2><Formulas formulas={formulas} /></div>;
}

function Hamilton({ hamilton: { hamiltonian, pairs, implicitReason } }: { hamilton: HamiltonsEquations }): JSX.Element {
  return (
    <>
      <Formulas formulas={[`H = ${hamiltonian?.latex ?? ""}`, ...pairs.flatMap(({ velocity, force }) => [velocity?.latex ?? "", force?.latex ?? ""])]} />
      {implicitReason && <p>The rates are not solved for: {implicitReason}.</p>}
    </>
  );
}

// They repeat Lagrange's, so they are typeset only when they are asked for.
function FoldedHamilton({ hamilton }: { hamilton: HamiltonsEquations }): JSX.Element {
  const [open, setOpen] = useState(false);
  return (
    <details onToggle={({ currentTarget }) => { setOpen(currentTarget.open); }}>
      <summary>Hamilton's equations</summary>
      {open && <Hamilton hamilton={hamilton} />}
    </details>
  );
}

function Conserved({ derivation }: { derivation: Derivation }): JSX.Element {
  const { energy, energyConservation, energyReason, conservedMomenta } = derivation;
  const keepsEnergy = energyConservation === Conservation.CONSERVED;
  return (
    <div>
      {(keepsEnergy || conservedMomenta.length > 0) && <h2>Conserved</h2>}
      {keepsEnergy && <Maths latex={`E = ${energy?.latex ?? ""}`} />}
      {conservedMomenta.map(({ symbol, formula, symmetry, changesLagrangian }) => (
        <div key={symbol?.text}>
          <p>Symmetry: {symmetry}{changesLagrangian && ", which changes L only by a total derivative"}.</p>
          <Maths latex={symbol?.text === formula?.text ? (symbol?.latex ?? "") : `${symbol?.latex ?? ""} = ${formula?.latex ?? ""}`} />
        </div>
      ))}
      {!keepsEnergy && <p><Prose text={sentence(`the energy can change: ${energyReason}`)} /></p>}
    </div>
  );
}

export function Equations({ derivation }: { derivation: Derivation }): JSX.Element {
  const { lagrangian, equations, constraints, frictions, kinematics, effectivePotential, hamilton, fromHamiltonian, notices } = derivation;
  return (
    <>
      <Cautions notices={notices} />
      {hamilton && fromHamiltonian && <div><h2>Hamilton's equations</h2><Hamilton hamilton={hamilton} /></div>}
      <Group title="Lagrangian" formulas={lagrangian ? [`L = ${lagrangian.latex}`] : []} />
      <Group title="Equations of motion" formulas={fromHamiltonian ? [] : equations.map(({ equation }) => equation?.latex ?? "")} />
      <Group title="Components of the bodies' axes" formulas={kinematics.map(({ latex }) => latex)} />
      <Group title="Constraints" formulas={constraints.map(({ multiplier, relation }) => `${multiplier?.latex ?? ""}:\\quad ${relation?.latex ?? ""}`)} />
      <Group title="Friction while it slides" formulas={frictions.flatMap(({ sliding }) => sliding.map(({ latex }) => latex))} />
      <Group title="Friction while it sticks" formulas={frictions.map(({ sticking, limit }) => `${sticking?.latex ?? ""},\\quad ${limit?.latex ?? ""}`)} />
      <Conserved derivation={derivation} />
      <Group title="Effective potential" formulas={effectivePotential ? [`V_{\\mathrm{eff}} = ${effectivePotential.potential?.latex ?? ""}`] : []} />
      {hamilton && !fromHamiltonian && <FoldedHamilton hamilton={hamilton} />}
    </>
  );
}
