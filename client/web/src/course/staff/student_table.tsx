// A table with a row for each student. It draws one page of them, so that a large class costs no more than a small one.

import type { ComponentChildren, JSX } from "preact";
import { useMemo } from "preact/hooks";
import { useDraft } from "../../state/drafts";
import { change } from "../../state/setup";

const rowsInPage = 100;

const collator = new Intl.Collator(undefined, { numeric: true });

interface Named {
  student: string;
  name: string;
}

export function nameOf({ student, name }: Named): string {
  return name || student;
}

// So that "muller" finds Müller.
function folded(text: string): string {
  return text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
}

interface Props<Row> {
  name: string; // Under which its search and page are kept while the reader looks at a student.
  rows: Row[];
  headings: ComponentChildren;
  cellsOf: (row: Row) => ComponentChildren;
  detailsOf?: (row: Row) => string; // What else a search looks at.
  children?: ComponentChildren; // Beside the search.
}

export function StudentTable<Row extends Named>({ name, rows, headings, cellsOf, detailsOf, children }: Props<Row>): JSX.Element {
  const [place, setPlace] = useDraft<{ query: string; asked: number }>(`place in ${name}`);
  const { query = "", asked = 0 } = place.value ?? {};
  const sorted = useMemo(
    () => rows.map((row) => ({ row, text: folded(`${row.name} ${row.student} ${detailsOf?.(row) ?? ""}`) })).sort((a, b) => collator.compare(nameOf(a.row), nameOf(b.row))),
    [rows],
  );
  const words = folded(query).split(/[\s,]+/);
  const found = sorted.filter(({ text }) => words.every((word) => text.includes(word)));
  const page = Math.max(0, Math.min(asked, Math.ceil(found.length / rowsInPage) - 1));
  const [first, end] = [page * rowsInPage, Math.min(found.length, (page + 1) * rowsInPage)];
  return (
    <>
      <div class="row">
        <label class="field">Find a student <input type="search" value={query} onInput={(event) => setPlace({ query: event.currentTarget.value, asked: 0 })} /></label>
        {children}
        {found.length > rowsInPage && (
          <span class="row apart">
            <small>{first + 1}–{end} of {found.length}</small>
            <button class="quiet" disabled={page === 0} onClick={() => setPlace({ query, asked: page - 1 })}>Previous</button>
            <button class="quiet" disabled={end === found.length} onClick={() => setPlace({ query, asked: page + 1 })}>Next</button>
          </span>
        )}
      </div>
      <div key={page} class="scroller" tabIndex={0}>
        <table>
          <thead>
            <tr><th>Student</th>{headings}</tr>
          </thead>
          <tbody>
            {found.slice(first, end).map(({ row }) => (
              <tr key={row.student}>
                <th><button class="quiet" title={row.student} onClick={() => change({ student: row.student, tab: "" })}>{nameOf(row)}</button></th>
                {cellsOf(row)}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {found.length === 0 && <p>No student matches.</p>}
    </>
  );
}
