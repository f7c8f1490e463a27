// The class list, and how it is brought in from a file or from the learning platform.

import type { MessageInitShape } from "@bufbuild/protobuf";
import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import type { ImportClassListRequestSchema, ImportClassListResponse, Student } from "atwood/v1/class_list_pb";
import { sentence } from "../../server/trouble";
import { bytesOf } from "../../state/uploads";
import { TextBox } from "../../views/fields";
import { Notice, Prose } from "../../views/notice";
import { allPages, changes, courses, longCall, useAction } from "../calls";
import { useLive } from "../live";
import { useRights } from "../rights";
import { counted } from "../wording";
import { StudentTable } from "./student_table";

type Source = NonNullable<MessageInitShape<typeof ImportClassListRequestSchema>["source"]>;

// Nothing changes until the instructor has seen what would.
function Import({ hasPlatformList }: { hasPlatformList: boolean }): JSX.Element {
  const chosen = useSignal<{ label: string; source: Source } | undefined>(undefined);
  const column = useSignal("");
  const outcome = useSignal<{ preview: boolean; response: ImportClassListResponse } | undefined>(undefined);
  const action = useAction();
  const send = (preview: boolean, choose?: () => Promise<void> | void): void =>
    action.run(async (ask) => {
      outcome.value = undefined;
      await choose?.();
      const request = { source: chosen.peek()?.source, subjectColumn: column.peek(), preview };
      outcome.value = { preview, response: await ask((call) => courses.importClassList(request, call), longCall) };
      if (preview) return;
      chosen.value = undefined;
      changes.value++;
    });
  const forget = (): void => {
    chosen.value = outcome.value = undefined;
    column.value = "";
  };
  const read = (input: HTMLInputElement): void => {
    const [file] = input.files ?? [];
    if (!file) return;
    send(true, async () => {
      forget();
      // The field is emptied so that the same file can be chosen again.
      chosen.value = { label: file.name, source: { case: "file", value: await bytesOf(file).finally(() => (input.value = "")) } };
    });
  };
  const askPlatform = (): void => {
    forget();
    chosen.value = { label: "The platform's list", source: { case: "fromPlatform", value: true } };
  };
  const { preview, response } = outcome.value ?? {};
  return (
    <section class="card" aria-label="Import">
      <h2>Bring in a class list</h2>
      <fieldset class="row bare" disabled={action.busy.value}>
        <label class="field">From a file <input type="file" class="nameless" onChange={(event) => read(event.currentTarget)} /></label>
        {hasPlatformList && <button onClick={() => send(true, askPlatform)}>From the platform</button>}
        {chosen.value?.source.case === "file" && (
          <span class="field">
            Column of sign-in names
            <TextBox label="Column of sign-in names" placeholder="found by its heading" value={column.value} onEnter={(heading) => send(true, () => void (column.value = heading))} />
          </span>
        )}
      </fieldset>
      <p class="hint">CSV or xlsx, as your registrar or platform exports it. Students whom it leaves out are shown as dropped, and keep their work.</p>
      <Notice trouble={action.trouble.value} />
      <div aria-live="polite">
        {response && (
          <div class={`feedback ${preview ? "" : "verdict-1"}`}>
            <b>
              {preview ? `${chosen.value?.label} would add` : "Added"} {counted(response.added, "student")}; {response.known} already in the course, {response.dropped} left out.
            </b>
            {response.notes.map((note, i) => <p key={i}><Prose text={sentence(note)} /></p>)}
          </div>
        )}
      </div>
      {preview && (
        <p class="row">
          <button class="primary" onClick={() => send(false)}>Import the list</button>
          <button onClick={forget}>Cancel</button>
        </p>
      )}
    </section>
  );
}

const columns: [heading: string, (student: Student) => string][] = [
  ["Signs in as", ({ student, platformUser }) => (platformUser ? "" : student)],
  ["Email", ({ email }) => email],
  ["Number", ({ studentNumber }) => studentNumber],
  ["Section", ({ section }) => section],
  ["Status", ({ dropped }) => (dropped ? "dropped" : "")],
];

export function ClassList(): JSX.Element {
  const { mayTeach } = useRights();
  const { result, trouble } = useLive(
    () => async (ask) => {
      const pages = await allPages(ask, (pageToken, call) => courses.listStudents({ pageToken, pageSize: 1000 }, call));
      return { students: pages.flatMap((page) => page.students), hasPlatformList: pages[0]?.hasPlatformList ?? false };
    },
    () => ({ seconds: 60 }),
  );
  if (!result.value) return <Notice trouble={trouble.value} />;
  const { students, hasPlatformList } = result.value;
  const used = columns.filter(([, textOf]) => students.some(textOf));
  const dropped = students.filter((each) => each.dropped).length;
  return (
    <>
      <Notice trouble={trouble.value} />
      {mayTeach && <Import hasPlatformList={hasPlatformList} />}
      <section class="card roll" aria-label="Class list">
        <h2 class="row"><span>Class list</span> <small>{counted(students.length - dropped, "student")}{dropped > 0 && `, and ${dropped} dropped`}</small></h2>
        {students.length > 0 && (
          <StudentTable
            name="the class list"
            rows={students}
            headings={used.map(([heading]) => <th key={heading}>{heading}</th>)}
            cellsOf={(student) => used.map(([heading, textOf]) => <td key={heading}>{textOf(student)}</td>)}
            detailsOf={(student) => columns.map(([, textOf]) => textOf(student)).join(" ")}
          />
        )}
      </section>
    </>
  );
}
