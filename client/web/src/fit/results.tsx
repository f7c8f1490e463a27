// What the fits found, side by side.

import type { JSX } from "preact";
import type { FitHeader, FitResult } from "atwood/v1/fit_pb";
import { numberText, symbol, withUnit } from "../numbers";
import { sentence } from "../server/trouble";
import { Cautions, Notice, Prose } from "../views/notice";
import { type Finding, findingsOf, findingText, settingsOf, verdictOn, withError } from "./report";
import { currentFits, type Fit, fits, isFitted, isRunning } from "./search";

// Beyond this, one unknown can largely stand in for the other.
const strongCorrelation = 0.95;

function Rows({ label, rows }: { label: string; rows: [name: string, text: string][] }): JSX.Element {
  return (
    <table class="pairs" aria-label={label}>
      <tbody>
        {rows.map(([name, text], i) => (
          <tr key={i}>
            <th scope="row">{name}</th>
            <td>{text}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Correlations({ findings, result }: { findings: Finding[]; result: FitResult }): JSX.Element | null {
  const known = findings.map(({ label, value }, index) => ({ label, value, index })).filter(({ value }) => value !== undefined);
  if (known.length < 2) return null;
  const cell = (i: number, j: number): JSX.Element => {
    const value = result.values[i]?.correlations[j] ?? NaN;
    return <td key={j} class={j < i && Math.abs(value) > strongCorrelation ? "strong" : ""}>{j < i && value.toFixed(3).replace("-", "−")}</td>;
  };
  return (
    <details open={known.length <= 6}>
      <summary>Correlations</summary>
      <div class="scroller" tabIndex={0} role="group" aria-label="Correlations">
        <table>
          <thead>
            <tr>
              <td />
              {known.slice(0, -1).map(({ label, index }) => <th key={index} scope="col">{label}</th>)}
            </tr>
          </thead>
          <tbody>
            {known.slice(1).map(({ label, index }) => (
              <tr key={index}>
                <th scope="row">{label}</th>
                {known.slice(0, -1).map((other) => cell(index, other.index))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <p class="hint">Near 1 or −1, a change in one value can be made up for by the other.</p>
    </details>
  );
}

function statisticsOf(header: FitHeader, { residuals, chiSquared, degreesOfFreedom, informationCriterion }: FitResult): [string, string][] {
  const freedom = Number(degreesOfFreedom);
  const scatters = residuals.map(({ table, series, rms }): [string, string] => {
    const { name = "", unit = "" } = header.tables[table]?.series[series]?.column ?? {};
    return [`rms residual of ${symbol(name)}${header.tables.length > 1 ? `, table ${table + 1}` : ""}`, withUnit(rms, unit)];
  });
  const perDegree = chiSquared !== undefined && freedom > 0 ? ` (${numberText(chiSquared / freedom)} per degree of freedom)` : "";
  return [
    ...scatters,
    ["χ²", chiSquared === undefined ? "needs uncertainties" : numberText(chiSquared, 4) + perDegree],
    ["degrees of freedom", freedom.toLocaleString("en")],
    ["information criterion", informationCriterion.toFixed(1).replace("-", "−")],
  ];
}

function Strays({ header, result }: { header: FitHeader; result: FitResult }): JSX.Element | null {
  const lines = result.residuals.flatMap(({ table, series, strays }) => {
    const { name, series: all } = header.tables[table] ?? {};
    const subject = symbol(all?.[series]?.column?.name ?? "");
    return strays.map(({ line, time, deviations }) => `${name}, line ${line}: ${subject} at t = ${numberText(time, 5)} s is off by ${numberText(Math.abs(deviations), 2)} times the scatter`);
  });
  if (lines.length === 0) return null;
  return (
    <details>
      <summary>Stray rows</summary>
      <ul class="scroller hint" tabIndex={0}>{lines.map((line, i) => <li key={i}>{line}</li>)}</ul>
    </details>
  );
}

function Apply({ fit, index, table }: { fit: Fit; index: number; table: number }): JSX.Element | null {
  const { contender } = fit;
  const settings = settingsOf(fit, table);
  if (settings.length === 0) return null;
  const isApplied = settings.every(({ name, value }) => contender.start.settings.some((each) => each.name === name && each.value === value));
  const left = fit.result?.values.some(({ value }) => value === undefined) ? " Those that are not determined keep their guesses." : "";
  return (
    <p class="row">
      <button onClick={() => contender.setValues(settings)}>Apply to {currentFits.value.length > 1 ? `model ${contender.letter}` : "the model"}</button>
      <small role="status">{isApplied && `Applied${index === 0 ? ", in every view" : ""}.${left}`}</small>
    </p>
  );
}

function Outcome({ fit, index, table }: { fit: Fit; index: number; table: number }): JSX.Element {
  const findings = findingsOf(fit);
  const values = findings.map((each): [string, string] => [each.label, findingText(each)]);
  if (fit.trouble) return <Notice trouble={fit.trouble} />;
  if (!fit.result) {
    const { iterations = 0, share = 0 } = fit.progress ?? {};
    return (
      <div class="hint">
        <p>{fit.progress ? `Searching: step ${iterations}, with ${Math.round(100 * share)}% of the measurements.` : "Waiting to start…"}</p>
        {fit.progress && <Rows label="Values so far" rows={values} />}
      </div>
    );
  }
  if (!isFitted(fit)) {
    return <p class="notice" role="alert"><span><b>No fit.</b> <Prose text={sentence(fit.result.reason || "the search failed")} /></span></p>;
  }
  const { header, result } = fit;
  const combinations = result.combinations.map(({ formula, value, uncertainty, unit }): [string, string] => [formula, withError(value, uncertainty, unit)]);
  return (
    <>
      <Rows label="Fitted values" rows={[...values, ...combinations]} />
      {result.warnings.map(({ message }, i) => <p key={i} class="caution" role="note"><Prose text={sentence(message)} /></p>)}
      <Cautions notices={header.notices} />
      <p class="hint">Each ± is one standard error{result.chiSquared === undefined && ", estimated from the scatter"}.</p>
      <Rows label="Statistics" rows={statisticsOf(header, result)} />
      <Correlations findings={findings} result={result} />
      <Strays header={header} result={result} />
      <Apply fit={fit} index={index} table={table} />
    </>
  );
}

// `table` is the one in view, whose initial values are applied.
export function Results({ table }: { table: number }): JSX.Element {
  const list = currentFits.value;
  const [a, b] = list;
  const isOutOfDate = list.some((fit, i) => !fit && fits.value[i]);
  return (
    <>
      {isOutOfDate && <p class="card hint" role="status">The set-up has changed since the last fit. Press <b>Fit</b> for its results.</p>}
      {a && b && !isRunning.value && (
        <section class="card" aria-label="Comparison">
          <h2>{verdictOn(a, b)}</h2>
          <p class="hint">
            More free values always bring a curve nearer to the points. Akaike's information criterion allows for that: it measures the misfit, and adds 2 for
            each value that was fitted. The lower is better. A difference under 2 means nothing, and one over 10 is decisive. The better model may still be
            wrong, so look at its residuals too.
          </p>
        </section>
      )}
      <div class="findings">
        {list.map((fit, i) => fit && (
          <section key={i} class="card" aria-label={`Results of ${fit.contender.letter}`} aria-busy={!fit.result && !fit.trouble}>
            <h2 class={`model-${i}`}>{list.length > 1 && `${fit.contender.letter}: `}{fit.contender.label}</h2>
            <Outcome fit={fit} index={i} table={table} />
          </section>
        ))}
      </div>
    </>
  );
}
