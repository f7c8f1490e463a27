// The generated clients, and the token that goes with every call.

import { base64Decode } from "@bufbuild/protobuf/wire";
import { createClient, type Interceptor } from "@connectrpc/connect";
import { createConnectTransport } from "@connectrpc/connect-web";
import { computed, signal } from "@preact/signals";
import { AnalysisService } from "atwood/v1/analysis_pb";
import { SimulationService } from "atwood/v1/simulation_pb";
import { recall, remember } from "./memory";

export const token = signal(recall("token"));
// What a Deep Linking launch came with, for as long as its token is in use.
export const pickingTicket = signal(recall("picking"));

// What the token says of its holder. It is for the looks of the page: the server decides.
export const holder = computed((): { sub?: string; role?: string; course?: string } => {
  try {
    return { ...(JSON.parse(new TextDecoder().decode(base64Decode(token.value.split(".")[1] ?? ""))) as object) };
  } catch {
    return {};
  }
});

// Who is signed in. It stays the same when a fresh token takes the place of an expired one.
export const nobody = "";
export const user = computed(() => (holder.value.sub ? JSON.stringify([holder.value.sub, holder.value.course]) : nobody));

// `text` is a token, or a link that has one.
export function signIn(text: string, ticket = ""): void {
  const given = /[#&]token=([^&]*)/.exec(text)?.[1] ?? text.replace(/^\s*Bearer /i, "");
  // Anything else is no token, and could not go in a header.
  token.value = given.replace(/[^\w.-]/g, "");
  pickingTicket.value = ticket;
  remember("token", token.peek());
  remember("picking", ticket);
}

const authorize: Interceptor = (next) => (request) => {
  if (token.peek()) request.header.set("Authorization", `Bearer ${token.peek()}`);
  return next(request);
};

// How far the server's clock is ahead of this one, in milliseconds.
let clockLead = 0;

// Deadlines go by the server's clock, and the reader's may be wrong.
export function serverNow(): number {
  return Date.now() + clockLead;
}

// A response's date is in whole seconds, and from some instant of the call. The lead is changed by the least that agrees with it.
const readClock: Interceptor = (next) => async (request) => {
  const sent = Date.now();
  const response = await next(request);
  const date = Date.parse(response.header.get("Date") ?? "");
  if (date) clockLead = Math.min(Math.max(clockLead, date - Date.now()), date + 1000 - sent);
  return response;
};

export const transport = createConnectTransport({
  // A proxy may have put the lab under a path.
  baseUrl: new URL(".", location.href).href,
  useBinaryFormat: true,
  interceptors: [authorize, readClock],
});

export const simulation = createClient(SimulationService, transport);
export const analysis = createClient(AnalysisService, transport);
