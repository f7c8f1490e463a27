// Says what went wrong, and offers the way out.

import { Code } from "@connectrpc/connect";
import type { JSX } from "preact";
import { signIn } from "../server/clients";
import { sentence, type Trouble } from "../server/trouble";
import { linkFaults } from "../state/link_faults";
import { trouble as modelTrouble } from "../state/runs";
import { openedLink } from "../state/setup";
import { attempts } from "../state/task";
import { scrollByKeys } from "./focus";

// The server puts names between backticks.
export function Prose({ text }: { text: string }): JSX.Element {
  return <>{text.split("`").map((piece, i) => (i % 2 === 1 ? <code key={i}>{piece}</code> : piece))}</>;
}

// The server's remarks on a model or a run that it has accepted.
export function Cautions({ notices }: { notices: string[] }): JSX.Element | null {
  if (notices.length === 0) return null;
  return <span class="caution" role="note" ref={scrollByKeys}><Prose text={notices.map(sentence).join(" ")} /></span>;
}

export function LinkNotice(): JSX.Element | null {
  if (linkFaults.value.length === 0) return null;
  return (
    <div class="notice" role="alert">
      <p>
        <Prose text={linkFaults.value.slice(0, 5).join(" ")} />
      </p>
      <button type="button" onClick={() => (openedLink.value = new URLSearchParams())}>Dismiss</button>
    </div>
  );
}

function SignIn(): JSX.Element {
  const submit = (event: JSX.TargetedSubmitEvent<HTMLFormElement>): void => {
    event.preventDefault();
    event.stopPropagation(); // A form around this one must not be sent too.
    signIn(event.currentTarget.querySelector("input")?.value ?? "");
  };
  return (
    <form onSubmit={submit}>
      <input type="password" aria-label="Token" placeholder="A fresh link, or a token" autocomplete="off" />
      <button>Sign in</button>
    </form>
  );
}

// For a view above which the model's own trouble is shown already.
export function FurtherNotice({ trouble }: { trouble: Trouble | undefined }): JSX.Element {
  return <Notice trouble={trouble?.text === modelTrouble.value?.text ? undefined : trouble} />;
}

export function Notice({ trouble }: { trouble: Trouble | undefined }): JSX.Element | null {
  if (!trouble) return null;
  return (
    <div class="notice" role="alert">
      <p>
        <Prose text={trouble.text} />
      </p>
      {trouble.code === Code.Unauthenticated ? <SignIn /> : trouble.mayPass && <button type="button" onClick={() => attempts.value++}>Try again</button>}
    </div>
  );
}
