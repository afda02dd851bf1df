// Small games to try the player on.

import type { Folder } from "./support.ts";

/** A MIDI file that holds one organ note for so many seconds. */
export function note(key: number, seconds: number, title = ""): Buffer {
  const ticks = 192 * seconds;
  const name = [0, 0xff, 3, Buffer.byteLength(title), ...Buffer.from(title)];
  const wait = [0x80 | (ticks >> 7), ticks & 0x7f];
  const events = [...name, 0, 0xc0, 19, 0, 0x90, key, 100, ...wait, 0x80, key, 0, 0, 0xff, 0x2f, 0];
  const header = [0, 0, 0, 6, 0, 0, 0, 1, 0, 96];
  return Buffer.from([
    ...Buffer.from("MThd"),
    ...header,
    ...Buffer.from("MTrk"),
    0,
    0,
    0,
    events.length,
    ...events,
  ]);
}

/**
 * Writes `NAME.html`, a game that logs a count of the clicks, and beeps at each. It hums A 440
 * meanwhile if it `hums`.
 */
export function buildCounter(
  folder: Folder,
  name: string,
  { hums = false, title = name } = {},
): void {
  folder.copy("assets/starter/rooms/garden.png", `${name}/garden.png`);
  folder.write(`${name}/hum.mid`, note(69, 60));
  folder.write(`${name}/beep.mid`, note(81, 0.125));
  folder.write(
    `${name}/game.rheum`,
    `game ${JSON.stringify(title)} { id "${name}"; interface full-screen }
     sound hum "hum.mid"
     sound beep "beep.mid"
     variable clicks is 0
     room garden {
       background "garden.png"
       on click { clicks += 1; log "clicks {clicks}"; ${hums ? "" : "start-sound beep"} }
     }
     on start { ${hums ? "start-music hum" : ""} }`,
  );
  folder.run(`rheum build ${name} -o ${name}.html`);
}
