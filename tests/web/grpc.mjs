// gRPC in plain bytes, on one connection.

import { once } from "node:events";
import http2 from "node:http2";
import { cleanUp } from "./clean_up.mjs";
import { envelope, envelopes } from "./server.mjs";

export const withString = (field, text) => Buffer.from([(field << 3) | 2, text.length, ...Buffer.from(text)]);

export const flaggedCompressed = (bytes) => envelope(bytes).fill(1, 0, 1);

export class Channel {
  constructor(t, server) {
    this.session = http2.connect(`http://${server.address}`).on("error", () => {});
    cleanUp(t, () => this.session.destroy());
  }

  // `body` is one or more envelopes.
  open(path, body, headers = {}) {
    return this.session.request({ ":method": "POST", ":path": path, "content-type": "application/grpc", te: "trailers", ...headers }).end(body);
  }

  async call(path, body, headers) {
    const [stream, metadata, pieces, messages] = [this.open(path, body, headers), {}, [], []];
    for (const event of ["response", "trailers"]) stream.on(event, (more) => Object.assign(metadata, more));
    await once(stream.on("data", (piece) => pieces.push(piece)), "close");
    for await (const { bytes } of envelopes({ body: pieces })) messages.push(bytes);
    return { code: Number(metadata["grpc-status"]), message: decodeURIComponent(metadata["grpc-message"] ?? ""), metadata, messages };
  }
}
