// A failed call, in words for the person who made it.

import { fromBinary } from "@bufbuild/protobuf";
import { BinaryReader } from "@bufbuild/protobuf/wire";
import { DurationSchema } from "@bufbuild/protobuf/wkt";
import { Code, ConnectError } from "@connectrpc/connect";
import { type Diagnostic, DiagnosticSchema } from "atwood/v1/model_pb";
import { withLocalTimes } from "../times";

export interface Trouble {
  text: string;
  code?: Code; // Of the server's refusal.
  mayPass: boolean; // The same call could succeed later.
  diagnostic: Diagnostic | undefined;
}

// In seconds, if the server says that waiting helps.
export function retryDelay(error: ConnectError): number | undefined {
  for (const detail of error.details) {
    if (!("type" in detail) || detail.type !== "google.rpc.RetryInfo") continue;
    // Its one field is the delay.
    const reader = new BinaryReader(detail.value);
    reader.tag();
    const delay = fromBinary(DurationSchema, reader.bytes());
    return Number(delay.seconds) + delay.nanos / 1e9;
  }
  return undefined;
}

export function sentence(phrase: string): string {
  const text = phrase.charAt(0).toUpperCase() + phrase.slice(1);
  return /[.?!]$/.test(text) ? text : `${text}.`;
}

function waitText(seconds: number): string {
  const [count, unit] = seconds < 90 ? [Math.ceil(seconds), "second"] : [Math.ceil(seconds / 60), "minute"];
  return `Try again in ${count} ${unit}${count === 1 ? "" : "s"}.`;
}

export function diagnosticText({ line, column, cause, fix }: Diagnostic): string {
  const place = line > 0 ? `line ${line}, column ${column}: ` : "";
  return sentence(place + [cause, fix].filter(Boolean).join("; "));
}

function wording(error: ConnectError): string {
  const said = sentence(withLocalTimes(error.rawMessage));
  const delay = retryDelay(error);
  switch (error.code) {
    case Code.Unauthenticated:
      return `${location.search.includes("frame=") ? "Open the link in your course again." : "Please sign in."} ${said}`;
    case Code.PermissionDenied:
      return `The server does not allow this. ${said}`;
    case Code.ResourceExhausted:
      return `The server has reached a limit. ${said} ${delay === undefined ? "" : waitText(delay)}`;
    case Code.InvalidArgument:
    case Code.NotFound:
    case Code.FailedPrecondition:
    case Code.Aborted:
      return said;
    default:
      return `The server could not answer. ${said}`;
  }
}

// A RangeError is the page's own refusal.
export function explain(failure: unknown): Trouble {
  if (failure instanceof RangeError) return { text: sentence(failure.message), mayPass: false, diagnostic: undefined };
  const error = ConnectError.from(failure);
  const [diagnostic] = error.findDetails(DiagnosticSchema);
  return {
    text: diagnostic ? diagnosticText(diagnostic) : wording(error),
    code: error.code,
    mayPass: !diagnostic && error.code !== Code.PermissionDenied,
    diagnostic,
  };
}
