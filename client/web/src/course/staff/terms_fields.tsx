// The fields in which an instructor sets an assignment's terms.

import type { JSX } from "preact";
import type { Assignment } from "atwood/v1/course_pb";
import { Withholding } from "atwood/v1/terms_pb";
import { Menu, type Options } from "../../views/fields";
import { type LateFields, type Terms, usualAttemptLimit } from "../publishing";
import { fieldOfTime, TimeField } from "../time_field";
import { durationText, pointsText } from "../wording";

const usualLateRule: LateFields = { percent: "10", period: "86400", hours: "" };

const withholdings: Options = [
  [String(Withholding.NOTHING), "nothing"],
  [String(Withholding.FEEDBACK), "feedback"],
  [String(Withholding.SCORES), "scores and feedback"],
];

// As they are published, or those of a new assignment.
export function termFieldsOf(published: Assignment | undefined): Terms {
  const rule = published?.lateRule;
  return {
    opens: fieldOfTime(published?.openTime),
    due: fieldOfTime(published?.dueTime),
    limit: String(published ? published.attemptLimit || "" : usualAttemptLimit),
    late: rule ? { percent: pointsText(100 * rule.penalty), period: String(rule.period?.seconds ?? ""), hours: rule.limit ? pointsText(Number(rule.limit.seconds) / 3600) : "" } : null,
    withholding: published?.withholding || Withholding.NOTHING,
  };
}

function LateRuleFields({ late, onChange }: { late: LateFields; onChange: (late: LateFields) => void }): JSX.Element {
  const periods = [...new Set(["", "3600", "86400", "604800", late.period])];
  const options: Options = periods.map((seconds) => [seconds, seconds ? `for each ${durationText(Number(seconds)).replace(/^1 /, "")} begun` : "once"]);
  return (
    <>
      <label class="field">Penalty in % <input type="number" required min={0} max={100} step="any" value={late.percent} onInput={(event) => onChange({ ...late, percent: event.currentTarget.value })} /></label>
      <Menu label="Taken" options={options} value={late.period} onPick={(period) => onChange({ ...late, period })} />
      <label class="field">Hours late at most <input type="number" min={0.001} max={87_600} step="any" value={late.hours} onInput={(event) => onChange({ ...late, hours: event.currentTarget.value })} /></label>
    </>
  );
}

export function TermsFields({ terms: { opens, due, limit, late, withholding }, onChange }: { terms: Terms; onChange: (changed: Partial<Terms>) => void }): JSX.Element {
  return (
    <>
      <div class="row">
        <TimeField label="Opens" value={opens} onInput={(time) => onChange({ opens: time })} />
        <TimeField label="Due" value={due} onInput={(time) => onChange({ due: time })} />
      </div>
      <div class="row">
        <label class="field">Attempts at each part <input type="number" min={1} max={1000} value={limit} onInput={(event) => onChange({ limit: event.currentTarget.value })} /></label>
        <label class="switch">
          <input type="checkbox" checked={!limit} onChange={(event) => onChange({ limit: event.currentTarget.checked ? "" : String(usualAttemptLimit) })} />
          No limit
        </label>
        <Menu label="Withhold until it closes" options={withholdings} value={String(withholding)} onPick={(picked) => onChange({ withholding: Number(picked) })} />
      </div>
      <div class="row">
        <label class="switch">
          <input type="checkbox" checked={late !== null} onChange={(event) => onChange({ late: event.currentTarget.checked ? usualLateRule : null })} />
          Take late answers
        </label>
        {late && <LateRuleFields late={late} onChange={(changed) => onChange({ late: changed })} />}
      </div>
    </>
  );
}
