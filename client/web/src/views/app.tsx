// The frame of the page, and the choice of view.

import { computed, signal, useSignal, useSignalEffect } from "@preact/signals";
import type { ComponentType, JSX } from "preact";
import { useEffect } from "preact/hooks";
import { reconnecting } from "../server/calls";
import { holder, pickingTicket, user } from "../server/clients";
import { playing } from "../state/playback";
import { trouble, usualModel } from "../state/runs";
import { change, fragmentOf, select, setup } from "../state/setup";
import { Gallery } from "./gallery";
import { lazy } from "./lazy";
import { SignedIn } from "./member";
import { LinkNotice, Notice } from "./notice";
import { RunView } from "./run";
import { SectionView } from "./section";
import { SweepView } from "./sweep";

const PickingBar = lazy(async () => (await import("../course/picking")).PickingBar);

const views = new Map<string, [label: string, ComponentType]>([
  ["course", ["Course", lazy(async () => (await import("../course/course")).CourseView)]],
  ["gallery", ["Gallery", Gallery]],
  ["run", ["Run", RunView]],
  ["edit", ["Model", lazy(async () => (await import("./editor")).Editor)]],
  ["section", ["Section", SectionView]],
  ["sweep", ["Sweep", SweepView]],
  ["fit", ["Fit", lazy(async () => (await import("../fit/view")).FitView)]],
]);

const view = select((chosen) => (views.has(chosen.view) ? chosen.view : "run"));
const hasModel = computed(() => view.value !== "gallery" && view.value !== "course");
const title = computed(() => (hasModel.value ? (usualModel.value?.title ?? "") || "Untitled model" : (views.get(view.value)?.[0] ?? "")));
const projecting = signal(false);

function CopyLink(): JSX.Element {
  const copied = useSignal(false);
  const copy = async (): Promise<void> => {
    const link = new URL(location.pathname + fragmentOf(setup.peek()), location.href).href;
    try {
      await navigator.clipboard.writeText(link);
      copied.value = true;
      setTimeout(() => (copied.value = false), 2000);
    } catch {
      // There is no clipboard without TLS, or in some frames.
      prompt("This link restores the set-up:", link);
    }
  };
  return <button onClick={() => void copy()}>{copied.value ? "Copied" : "Copy link"}</button>;
}

function onKeyDown(event: KeyboardEvent): void {
  const isTaken = event.target instanceof Element && event.target.closest("input:not([type=range]), textarea, select, button, summary, a, [contenteditable]");
  if (event.key !== " " || isTaken || !hasModel.peek()) return;
  event.preventDefault();
  playing.value = !playing.value;
}

export function App(): JSX.Element {
  useEffect(() => {
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, []);
  useSignalEffect(() => {
    document.title = `${title.value} · atwood`;
    document.documentElement.classList.toggle("projecting", projecting.value);
  });
  const View = views.get(view.value)?.[1] ?? RunView;
  const offered = [...views].filter(([name]) => name !== "course" || holder.value.course);
  return (
    <>
      <header>
        <h1>
          <span class="brand">atwood</span> {(usualModel.value !== undefined || !hasModel.value) && title.value}
        </h1>
        <nav aria-label="Views">
          {offered.map(([name, [label]]) => (
            <button key={name} aria-current={name === view.value ? "page" : undefined} onClick={() => change({ view: name })}>
              {label}
            </button>
          ))}
        </nav>
        {user.value && <SignedIn key={user.value} />}
        <div class="actions">
          <CopyLink />
          <button class="projector" aria-pressed={projecting.value} onClick={() => (projecting.value = !projecting.value)}>
            Projector
          </button>
        </div>
      </header>
      <p class="offline" role="status">
        {reconnecting.value > 0 && "The connection is lost, or the server is unavailable. The lab will carry on when it can."}
      </p>
      {pickingTicket.value && <PickingBar />}
      <LinkNotice />
      {view.value !== "edit" && view.value !== "run" && hasModel.value && <Notice trouble={trouble.value} />}
      <View key={user.value} />
    </>
  );
}
