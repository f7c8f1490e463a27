// A port for a server that is to come back on it. It is claimed as free_port() in
// tests/harness/servers.py does, which gives the reasons.

import { randomInt } from "node:crypto";
import dgram from "node:dgram";
import { once } from "node:events";
import net from "node:net";

export async function freePort() {
  for (;;) {
    const [port, claim, trial] = [randomInt(20_000, 30_000), dgram.createSocket("udp4").unref(), net.createServer()];
    try {
      await once(claim.bind(port, "127.0.0.1"), "listening");
      await once(trial.listen(port, "127.0.0.1"), "listening");
      await once(trial.close(), "close");
      return port;
    } catch (error) {
      claim.close();
      if (error.code !== "EADDRINUSE") throw error;
    }
  }
}
