// What the published JSON Schemas say of a place in a model or a sheet.

import model from "../../../../schemas/model.schema.json";
import sheet from "../../../../schemas/sheet.schema.json";

export type FileKind = "model" | "sheet";

// The keywords that the two files use.
interface Schema {
  $ref?: string;
  title?: string;
  description?: string;
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  propertyNames?: Schema;
  items?: Schema;
  anyOf?: Schema[];
  allOf?: { if: Schema; then: Schema }[];
  const?: unknown;
  enum?: string[];
}

interface Located {
  schema: Schema;
  file: FileKind;
}

// The keys from the top of the file down, with `null` for an item of a list.
export type Path = (string | null)[];

export interface Word {
  label: string;
  help: string;
}

const files: Record<FileKind, unknown> = { model, sheet };

// A schema, with all that it refers to and all its alternatives.
function expand({ schema, file }: Located): Located[] {
  const more = (schema.anyOf ?? []).map((each) => ({ schema: each, file }));
  if (schema.$ref !== undefined) {
    const [name, pointer = ""] = schema.$ref.split("#");
    const target = name ? "model" : file;
    const found = pointer.split("/").slice(1).reduce((at, step) => (at as Record<string, unknown>)[step], files[target]);
    more.push({ schema: found as Schema, file: target });
  }
  return [{ schema, file }, ...more.flatMap(expand)];
}

function childOf({ properties = {}, additionalProperties, items }: Schema, step: string | null): Schema | undefined {
  if (step === null) return items;
  if (Object.hasOwn(properties, step)) return properties[step];
  return typeof additionalProperties === "object" ? additionalProperties : undefined;
}

function descend(from: Located[], pick: (schema: Schema) => Schema | undefined): Located[] {
  return from.flatMap(({ schema, file }) => {
    const picked = pick(schema);
    return picked ? expand({ schema: picked, file }) : [];
  });
}

export class Place {
  private constructor(private readonly all: Located[]) {}

  static at(file: FileKind, path: Path): Place {
    return path.reduce((place, step) => place.child(step), new Place(expand({ schema: files[file] as Schema, file })));
  }

  child(step: string | null): Place {
    return new Place(descend(this.all, (schema) => childOf(schema, step)));
  }

  // Where its keys are names of the model's, their title says of which sort.
  get keyNames(): Place {
    return new Place(descend(this.all, ({ propertyNames }) => propertyNames));
  }

  get help(): string {
    return this.all.find(({ schema }) => schema.description)?.schema.description ?? "";
  }

  // Such as "formula" or "value".
  is(title: string): boolean {
    return this.all.some(({ schema }) => schema.title === title);
  }

  // `kind` is that of the shape or the part that stands here, if it has one yet.
  keys(kind: string | undefined): Word[] {
    return this.all.flatMap(({ schema }) => {
      const allowed = schema.allOf?.find((rule) => rule.if.properties?.kind?.const === kind)?.then.propertyNames?.enum;
      const labels = Object.keys(schema.properties ?? {}).filter((key) => allowed?.includes(key) ?? true);
      return labels.map((label) => ({ label, help: this.child(label).help }));
    });
  }

  // The fixed words that may stand here.
  get words(): Word[] {
    return this.all.flatMap(({ schema }) => {
      const fixed = typeof schema.const === "string" || typeof schema.const === "boolean" ? [String(schema.const)] : [];
      return (schema.enum ?? fixed).map((label) => ({ label, help: schema.description ?? "" }));
    });
  }
}
