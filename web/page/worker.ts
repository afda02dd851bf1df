// The script of a `Thread`.

import { Core } from "./core.ts";
import { messageOf } from "./dom.ts";
import type { FromWorker, ToWorker } from "./messages.ts";
import { Pump } from "./sound/pump.ts";

function send(message: FromWorker): void {
  postMessage(message, {
    transfer: "parts" in message ? message.parts.map((it) => it.buffer) : [],
  });
}

function serve(core: Core, pump: Pump, message: ToWorker): void {
  if ("pump" in message) pump.obey(message.pump);
  if (!("name" in message)) return;
  try {
    send(core.call(message.name, message.given, ...message.parts));
  } catch (error) {
    send({ error: messageOf(error) });
  }
  pump.fill();
}

let ready: Promise<[Core, Pump]> | undefined;

onmessage = ({ data }: MessageEvent<ToWorker>) => {
  if ("module" in data) {
    ready = Core.of(data.module).then((core) => [core, new Pump(core, (news) => send({ news }))]);
  }
  ready?.then(([core, pump]) => serve(core, pump, data)).catch(reportError);
};
