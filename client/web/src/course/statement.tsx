// What a problem and its parts say: their text, figure and values.

import { base64Encode } from "@bufbuild/protobuf/wire";
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { type Problem, type ProblemFigure, type ProblemPart, PartKind } from "atwood/v1/grading_pb";
import { ConstraintKind, type Quantity } from "atwood/v1/model_pb";
import { withUnit } from "../numbers";
import { Maths } from "../views/equations";
import { Prose } from "../views/notice";
import { Passage } from "./passage";

// As an image, an SVG can neither run script nor load anything.
function Figure({ figure: { mediaType, content, alt } }: { figure: ProblemFigure }): JSX.Element {
  const address = useMemo(() => `data:${mediaType};base64,${base64Encode(content)}`, [content]);
  return <img class="figure" src={address} alt={alt} />;
}

// With the names as they are to be typed, and every digit that an answer could need.
function Values({ label, values }: { label: string; values: Quantity[] }): JSX.Element | null {
  if (values.length === 0) return null;
  const written = ({ value, unit, text }: Quantity): string =>
    text || withUnit(value, unit, 10) + (unit === "rad" && value !== 0 ? ` (${withUnit((value * 180) / Math.PI, "", 10)}°)` : "");
  return (
    <p class="values">
      <b>{label}</b>
      {values.map((each) => <span key={each.name}><code>{each.name}</code> = {written(each)}</span>)}
    </p>
  );
}

export function Statement({ problem }: { problem: Problem }): JSX.Element {
  return (
    <>
      <Passage html={problem.descriptionHtml} />
      {problem.modelDescription && <p class="prose"><Prose text={problem.modelDescription} /></p>}
      {problem.figure && <Figure figure={problem.figure} />}
      <Values label="Your values" values={problem.parameters} />
      <Values label="At t = 0" values={problem.initialValues} />
      {problem.constraints.map(({ force, kind, function: f }) => (
        <div key={force} class="values">
          <b>Constraint</b>
          {f && <Maths latex={`${f.latex} ${kind === ConstraintKind.INEQUALITY ? "\\ge" : "="} 0`} />}
          <span>with the force <code>{force}</code></span>
        </div>
      ))}
      {problem.frictions.map(({ force, slip }) => (
        <div key={force} class="values">
          <b>Friction</b>
          <span>the force <code>{force}</code>, counted along the slip</span>
          <Maths latex={slip?.latex ?? ""} />
        </div>
      ))}
    </>
  );
}

function hintsOf({ kind, instructions, names, unit, columns, followThrough }: ProblemPart): string {
  // Its instructions name its columns and values.
  if (kind === PartKind.FIT) return instructions;
  const listed = (all: string[]): string => all.map((name) => `\`${name}\``).join(", ");
  return [
    instructions,
    names.length > 0 && `You may use ${listed(names)}.`,
    unit && `A number without a unit is taken to be in ${unit}.`,
    columns.length > 0 && `Upload a table (CSV, text, xlsx or zip) with the columns ${listed(["t", ...columns])}.`,
    followThrough && `Equations that follow rightly from your best answer to \`${followThrough}\` earn credit, if it is a real attempt and you submit it first.`,
  ].filter(Boolean).join(" ");
}

export function Question({ part }: { part: ProblemPart }): JSX.Element {
  return (
    <>
      <Passage html={part.askHtml} />
      <Values label="Here" values={part.given} />
      <p class="hint"><Prose text={hintsOf(part)} /></p>
    </>
  );
}
