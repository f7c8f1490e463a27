// Where an instructor copies the assignments of another course.

import type { MessageInitShape } from "@bufbuild/protobuf";
import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import type { CopyCourseRequestSchema, CopyCourseResponse } from "atwood/v1/course_life_pb";
import { useFetched } from "../../state/task";
import { zone } from "../../times";
import { Menu, type Options } from "../../views/fields";
import { Notice } from "../../views/notice";
import { changes, courses, longCall, useAction } from "../calls";
import { TimeField, timeOfField } from "../time_field";
import { counted, durationText } from "../wording";

const ways: Options = [["weeks", "by whole weeks, into the future"], ["first", "so that the first is at…"], ["days", "by a number of days"]];

function reportOf({ copied, skipped, shift }: CopyCourseResponse): string {
  const seconds = Number(shift?.seconds ?? 0);
  return [
    copied.length > 0 ? `Copied ${counted(copied.length, "assignment")}: ${copied.join(", ")}.` : "Nothing was copied.",
    copied.length > 0 && seconds !== 0 && `Their times are ${durationText(Math.abs(seconds))} ${seconds > 0 ? "later" : "earlier"}.`,
    skipped.length > 0 && `This course already had ${skipped.join(", ")}, which stayed unchanged.`,
  ].filter(Boolean).join(" ");
}

export function CopyCourse(): JSX.Element {
  const { result, trouble } = useFetched(() => (ask) => ask((call) => courses.listTaughtCourses({}, call)));
  const [picked, way, first, days, report] = [useSignal(""), useSignal("weeks"), useSignal(""), useSignal("364"), useSignal("")];
  const action = useAction();
  if (!result.value) return <Notice trouble={trouble.value} />;
  const options: Options = result.value.courses.map(({ course, title, assignments }) => [course, `${title || course} (${counted(assignments, "assignment")})`]);
  const fromCourse = picked.value || (options[0]?.[0] ?? "");
  const copy = (event: Event): void => {
    event.preventDefault();
    const request: MessageInitShape<typeof CopyCourseRequestSchema> = { fromCourse, timeZone: zone };
    const firstTime = timeOfField(first.peek(), "first second");
    if (way.peek() === "first" && firstTime) request.dates = { case: "firstTime", value: firstTime };
    if (way.peek() === "days") request.dates = { case: "shift", value: { seconds: BigInt(86_400 * Number(days.peek())) } };
    report.value = "";
    action.run(async (ask) => {
      report.value = reportOf(await ask((call) => courses.copyCourse(request, call), longCall));
      changes.value++;
    });
  };
  return (
    <form class="card copy" aria-label="Copy" onSubmit={copy}>
      <h2>Copy another course's assignments</h2>
      {options.length === 0 ? (
        <p>There is none to copy from. A course is offered here once you have opened it as its instructor.</p>
      ) : (
        <>
          <p class="hint">They come without any student's work, and draw new values. Their times keep their hour of the day in your zone.</p>
          <Menu label="From" options={options} value={fromCourse} onPick={(course) => (picked.value = course)} />
          <div class="row">
            <Menu label="Move the times" options={ways} value={way.value} onPick={(chosen) => (way.value = chosen)} />
            {way.value === "first" && <TimeField label="First time" required value={first.value} onInput={(time) => (first.value = time)} />}
            {way.value === "days" && <label class="field">Days <input type="number" required min={-36_500} max={36_500} value={days} onInput={(event) => (days.value = event.currentTarget.value)} /></label>}
          </div>
          <p><button class="primary" disabled={action.busy.value}>{action.busy.value ? "Copying…" : "Copy the assignments"}</button></p>
        </>
      )}
      <Notice trouble={action.trouble.value} />
      <p aria-live="polite">{report.value}</p>
    </form>
  );
}
