// Where an instructor browses the bank by topic, and makes a sheet of some of its problems.

import { createClient } from "@connectrpc/connect";
import { useComputed, useSignal } from "@preact/signals";
import { Fragment, type JSX } from "preact";
import { type BankProblem, BankService } from "atwood/v1/bank_pb";
import { transport } from "../server/clients";
import { useDraft } from "../state/drafts";
import { useFetched } from "../state/task";
import { Menu, type Options } from "../views/fields";
import { Notice } from "../views/notice";
import { useAction } from "./calls";
import { Preview } from "./preview";
import { sourceOf } from "./publishing";
import { counted } from "./wording";

const bank = createClient(BankService, transport);

function ProblemPreview({ problem: { text, title } }: { problem: BankProblem }): JSX.Element {
  const source = useComputed(() => sourceOf(text, {}));
  return <section class="preview" aria-label={`Preview of ${title}`}><Preview source={source} /></section>;
}

interface Props {
  replacesDraft: boolean;
  onMade: (title: string, text: string) => void;
}

export function Bank({ replacesDraft, onMade }: Props): JSX.Element {
  const { result, trouble } = useFetched(() => (ask) => ask((call) => bank.listBank({}, call)));
  const [ticks, setTicks] = useDraft<string[]>("problems of the bank");
  const [topic, opened, title] = [useSignal(""), useSignal(""), useSignal("")];
  const action = useAction();
  const problems = result.value?.problems ?? [];
  const names = ticks.value ?? [];
  const topics = [...new Set(problems.map((each) => each.topic))];
  const options: Options = [["", "all"], ...topics.map((each): Options[0] => [each, each])];
  const make = (event: Event): void => {
    event.preventDefault();
    action.run(async (ask) => {
      const { text } = await ask((call) => bank.makeSheet({ names, title: title.peek() }, call));
      setTicks(undefined);
      onMade(title.peek(), text);
    });
  };
  const row = (problem: BankProblem): JSX.Element => {
    const { name } = problem;
    const isOpen = opened.value === name;
    const tick = (isOn: boolean): void => setTicks(isOn ? [...names, name] : names.filter((each) => each !== name));
    return (
      <Fragment key={name}>
        <p class="row tight">
          <label class="switch"><input type="checkbox" checked={names.includes(name)} onChange={(event) => tick(event.currentTarget.checked)} />{problem.title}</label>
          {names.includes(name) && <small>problem {names.indexOf(name) + 1}</small>}
          <button class="quiet" aria-label={`Preview ${problem.title}`} aria-expanded={isOpen} onClick={() => (opened.value = isOpen ? "" : name)}>{isOpen ? "Close" : "Preview"}</button>
        </p>
        {isOpen && <ProblemPreview problem={problem} />}
      </Fragment>
    );
  };
  return (
    <section class="card bank" aria-label="Bank">
      <div class="row">
        <h2>The bank of problems</h2>
        <Menu label="Topic" options={options} value={topic.value} onPick={(picked) => (topic.value = picked)} />
      </div>
      <p class="hint">Tick problems in the order that you want them. The bank is public, keys and solutions included, so change what counts for a grade.</p>
      <Notice trouble={trouble.value} />
      {topics.filter((each) => !topic.value || each === topic.value).map((each) => (
        <Fragment key={each}>
          <h3>{each}</h3>
          {problems.filter((problem) => problem.topic === each).map(row)}
        </Fragment>
      ))}
      <form class="row making" onSubmit={make}>
        <label class="field">Title <input value={title} placeholder="Week 3" onInput={(event) => (title.value = event.currentTarget.value)} /></label>
        <button class="primary" disabled={names.length === 0 || action.busy.value}>Make the sheet</button>
        <small>{counted(names.length, "problem")} ticked.{replacesDraft && " The sheet takes the place of your draft of a new assignment."}</small>
        <Notice trouble={action.trouble.value} />
      </form>
    </section>
  );
}
