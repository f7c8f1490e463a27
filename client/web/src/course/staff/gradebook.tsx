// The gradebook as a file, for a spreadsheet or for a platform to import.

import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { GradebookLayout } from "atwood/v1/course_pb";
import { save } from "../../download";
import { Cautions, Notice } from "../../views/notice";
import { allPages, courses, useAction } from "../calls";

// Without an id, of the whole course.
export function GradebookButtons({ assignmentId }: { assignmentId: string }): JSX.Element {
  const action = useAction();
  const notes = useSignal<string[]>([]);
  const button = (label: string, layout: GradebookLayout, suffix: string): JSX.Element => {
    const download = (): void =>
      action.run(async (ask) => {
        notes.value = [];
        const pages = await allPages(ask, (pageToken, call) => courses.exportGradebook({ assignmentId, layout, pageToken, pageSize: 1000 }, call));
        // Without the mark, Excel misreads names that are not ASCII.
        const mark = layout === GradebookLayout.UNSPECIFIED ? "\uFEFF" : "";
        save(`${assignmentId || "gradebook"}${suffix}.csv`, mark + pages.map(({ csv }) => csv).join(""));
        notes.value = pages.flatMap((page) => page.notes);
      });
    return <button disabled={action.busy.value} onClick={download}>{label}</button>;
  };
  return (
    <>
      {button("CSV", GradebookLayout.UNSPECIFIED, "")}
      {button("CSV for Canvas", GradebookLayout.CANVAS, "-canvas")}
      {button("CSV for Moodle", GradebookLayout.MOODLE, "-moodle")}
      <Cautions notices={notes.value} />
      <Notice trouble={action.trouble.value} />
    </>
  );
}
