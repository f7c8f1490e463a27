// The files that an assignment's text names as figures.

import { base64Encode } from "@bufbuild/protobuf/wire";
import type { JSX } from "preact";
import { Notice } from "../views/notice";
import { useAction } from "./calls";

// By name, in base64, so that a draft can hold them.
export type Figures = Record<string, string>;

// The server's limit.
const largestFigure = 512 << 10;

// A browser does not tell a file's folder, so that is taken from the text, as in "figures/loop.svg".
function nameIn(text: string, fileName: string): string {
  const folder = text.split(`/${fileName}`).at(0) ?? text;
  return folder === text ? fileName : `${folder.slice(-255).split(/[\s"'{:,]/).at(-1)}/${fileName}`;
}

export function FigureFiles({ text, figures, onChange }: { text: string; figures: Figures; onChange: (figures: Figures) => void }): JSX.Element {
  const action = useAction();
  const attach = (input: HTMLInputElement): void =>
    action.run(async () => {
      const files = [...(input.files ?? [])];
      input.value = ""; // So that the same file can be chosen again.
      const large = files.find(({ size }) => size > largestFigure);
      if (large) throw new RangeError(`the file \`${large.name}\` has more than 512 KiB; make the picture smaller`);
      const read = await Promise.all(files.map(async (file) => [nameIn(text, file.name), base64Encode(new Uint8Array(await file.arrayBuffer()))] as const));
      onChange({ ...figures, ...Object.fromEntries(read) });
    });
  const remove = (name: string): void => onChange(Object.fromEntries(Object.entries(figures).filter(([each]) => each !== name)));
  return (
    <>
      <div class="row">
        <label class="field">Figure files <input type="file" class="nameless" multiple accept=".png,.svg" onChange={(event) => attach(event.currentTarget)} /></label>
        {Object.keys(figures).map((name) => (
          <span key={name}><code>{name}</code> <button type="button" class="quiet" aria-label={`Remove ${name}`} onClick={() => remove(name)}>Remove</button></span>
        ))}
      </div>
      <Notice trouble={action.trouble.value} />
    </>
  );
}
