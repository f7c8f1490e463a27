// The scores that the learning platform has failed to take.

import type { JSX } from "preact";
import { sentence } from "../../server/trouble";
import { withLocalTimes } from "../../times";
import { Notice, Prose } from "../../views/notice";
import { allPages, changes, courses, useAction } from "../calls";
import { useLive } from "../live";
import { counted, timeText } from "../wording";

// The server looks at its outbox once a second.
const sendingTime = 2500;

export function Unsent(): JSX.Element {
  const { result, trouble } = useLive(
    () => (ask) => allPages(ask, (pageToken, call) => courses.listUnsentScores({ pageToken, pageSize: 1000 }, call)),
    () => ({ seconds: 30 }),
  );
  const action = useAction();
  const resend = (): void =>
    action.run(async (ask) => {
      await ask((call) => courses.resendScores({}, call));
      await new Promise((resolve) => setTimeout(resolve, sendingTime));
      changes.value++;
    });
  const dismiss = (id: string): void =>
    action.run(async (ask) => {
      await ask((call) => courses.dismissScores({ ids: [id] }, call));
      changes.value++;
    });
  const failed = (result.value ?? []).flatMap(({ scores }) => scores).filter(({ failures }) => failures > 0);
  const notes = result.value?.[0]?.notes.map((note, i) => <p key={i} class="caution" role="note"><Prose text={sentence(withLocalTimes(note))} /></p>);
  if (failed.length === 0) return <>{notes}<Notice trouble={trouble.value} /></>;
  return (
    <section class="card unsent" aria-label="Unsent scores">
      <div class="row">
        <h2>{counted(failed.length, "score")} could not be sent to the gradebook</h2>
        <button disabled={action.busy.value} onClick={resend}>Send again now</button>
      </div>
      {notes}
      <Notice trouble={action.trouble.value} />
      <ul class="scroller" tabIndex={0}>
        {failed.map(({ id, assignmentId, student, name, error, nextTime }) => (
          <li key={id}>
            <b>{name || student}</b>, {assignmentId}: {sentence(withLocalTimes(error))} <small>{nextTime ? `Next try: ${timeText(nextTime)}` : "It waits until you send it again, or the score changes."}</small>{" "}
            <button class="quiet" onClick={() => dismiss(id)}>Give up</button>
          </li>
        ))}
      </ul>
    </section>
  );
}
