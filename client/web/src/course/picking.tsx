// After a Deep Linking launch: hands what the instructor is looking at back to the platform.

import { createClient } from "@connectrpc/connect";
import type { JSX } from "preact";
import { LtiService } from "atwood/v1/lti_pb";
import { pickingTicket, transport } from "../server/clients";
import { usualModel } from "../state/runs";
import { fragmentOf, setup } from "../state/setup";
import { Notice } from "../views/notice";
import { useAction } from "./calls";

const lti = createClient(LtiService, transport);

function post(url: string, jwt: string): void {
  const form = Object.assign(document.createElement("form"), { method: "post", action: url });
  form.append(Object.assign(document.createElement("input"), { type: "hidden", name: "JWT", value: jwt }));
  document.documentElement.appendChild(form).submit();
}

// A page that is there answers at once.
const replyTimeout = 2000;

// If our page in the platform's frame opened this window, the link has to be posted from there: see
// lti.ts. Gives whether that page has taken it.
function passToOpener(url: string, jwt: string): Promise<boolean> {
  return new Promise((resolve) => {
    if (parent !== window || !opener) return resolve(false);
    addEventListener("message", ({ origin, data }: MessageEvent<{ subject?: string } | null>) => {
      if (origin === location.origin && data?.subject === "atwood.link.response") resolve(true);
    });
    setTimeout(resolve, replyTimeout, false);
    (opener as Window).postMessage({ subject: "atwood.link", url, jwt }, location.origin);
  });
}

export function PickingBar(): JSX.Element {
  const action = useAction();
  const { view, assignment } = setup.value;
  const isLab = view !== "course";
  const pick = (): void => {
    const choice = isLab
      ? { content: { case: "lab" as const, value: fragmentOf({ ...setup.peek(), assignment: "", tab: "", student: "" }).slice(1) }, title: view === "gallery" ? "" : usualModel.peek()?.title }
      : { content: { case: "assignmentId" as const, value: assignment } };
    action.run(async (ask) => {
      const { returnUrl, jwt } = await ask((call) => lti.createDeepLink({ ticket: pickingTicket.peek(), ...choice }, call));
      if (await passToOpener(returnUrl, jwt)) close();
      else post(returnUrl, jwt);
    });
  };
  return (
    <div class="picking row">
      <button class="primary" disabled={action.busy.value || (!isLab && !assignment)} onClick={pick}>
        {isLab ? "Link to this set-up" : "Link to this assignment"}
      </button>
      Open or write an assignment, or set up the lab, and then add it to your course page.
      <Notice trouble={action.trouble.value} />
    </div>
  );
}
