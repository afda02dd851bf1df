// What becomes of the notes of each MIDI channel, with a switch that mutes it.

import type { Analysis, Tally } from "../../calls.ts";
import { make } from "../../dom.ts";
import type { FlagPanel } from "../flag-panel.ts";

export function tallyInWords({ played, moved, cut, lost }: Tally): (Node | string)[] {
  return [
    `${played + moved + cut + lost} notes: ${played} played, ${moved} moved by octaves, `,
    make("b", { className: "cut" }, `${cut} cut`),
    " and ",
    make("b", { className: "lost" }, `${lost} lost`),
  ];
}

/** The channels that a list such as `2,5-7` names. */
function channelsIn(list: string): number[] {
  return [...list.matchAll(/(\d\d?)(?:-(\d\d?))?/g)].flatMap(([, first, last = first]) =>
    Array.from({ length: Number(last) - Number(first) + 1 }, (_, at) => Number(first) + at),
  );
}

export function showChannels(body: HTMLElement, { channels }: Analysis, settings: FlagPanel): void {
  const muted = new Set(channelsIn(settings.get("mute")));
  const focused = document.activeElement?.id;
  const rows = channels.map(({ number, tally }) => {
    const box = make("input", {
      type: "checkbox",
      id: `mute-${number}`,
      checked: muted.has(number),
      "aria-label": `Mute channel ${number}`,
    });
    box.onchange = () => {
      if (!muted.delete(number)) muted.add(number);
      settings.set("mute", [...muted].sort((a, b) => a - b).join());
    };
    const counts = (["played", "moved", "cut", "lost"] as const).map((fate) =>
      make("td", { className: tally?.[fate] ? fate : "faint" }, String(tally?.[fate] ?? "–")),
    );
    return make(
      "tr",
      {},
      make("th", { scope: "row" }, String(number)),
      ...counts,
      make("td", {}, box),
    );
  });
  body.replaceChildren(...rows);
  if (focused) body.querySelector<HTMLElement>(`[id="${focused}"]`)?.focus();
}
