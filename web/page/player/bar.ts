// The buttons beside the picture.

import type { Action, Catalogue, GameFacts, GameStatus, Hardware } from "../calls.ts";
import { find, make, setPressed } from "../dom.ts";
import { offerLicences } from "../embedded.ts";

/** These have buttons, and the others are in a list. */
const MAIN_MODES = ["vga", "ega", "tandy", "cga", "cga-composite", "hercules"];
const MAIN_DEVICES = ["adlib", "cms", "tandy", "speaker", "none"];

/** A row for the card or the sound device. Where there is no room, one list takes its place. */
class Choices {
  private readonly buttons = new Map<string, HTMLElement>();
  private readonly others: HTMLSelectElement;
  private readonly all: HTMLSelectElement;
  private chosen = "";

  constructor(row: Element, hardware: Hardware[], main: string[], choose: (name: string) => void) {
    const subject = row.getAttribute("aria-label") ?? "";
    const mainOnes = main.flatMap((name) => hardware.filter((it) => it.name === name));
    const rest = hardware.filter((it) => !mainOnes.includes(it));
    const list = (className: string, label: string, options: Hardware[]) => {
      const select = make("select", {
        className,
        "aria-label": label,
        onchange: () => choose(select.value),
      });
      select.append(...options.map((it) => new Option(it.label, it.name)));
      return select;
    };
    for (const { name, label, title } of mainOnes) {
      this.buttons.set(
        name,
        make("button", { title, value: name, onclick: () => choose(name) }, label),
      );
    }
    this.all = list("all", subject, [...mainOnes, ...rest]);
    this.others = list("others", `Another ${subject.toLowerCase()}`, rest);
    this.others.prepend(make("option", { value: "", disabled: true }, "More"));
    row.append(...this.buttons.values(), this.others, this.all);
  }

  show(chosen: string): void {
    if (chosen === this.chosen) return;
    for (const [name, button] of this.buttons) setPressed(button, name === chosen);
    this.all.value = this.chosen = chosen;
    this.others.value = this.buttons.has(chosen) ? "" : chosen;
    this.others.classList.toggle("is-chosen", !this.buttons.has(chosen));
  }
}

export class Bar {
  showsHotSpots = false;
  private readonly video: Choices;
  private readonly sound: Choices;

  constructor(
    root: HTMLElement,
    catalogue: Catalogue,
    facts: GameFacts,
    act: (action: Action) => void,
  ) {
    const part = (name: string) => find(root, `.${name}`, HTMLElement);
    this.video = new Choices(part("video"), catalogue.modes, MAIN_MODES, (video) => act({ video }));
    this.sound = new Choices(part("sound"), catalogue.devices, MAIN_DEVICES, (sound) =>
      act({ sound }),
    );
    part("menu").onclick = () => act("menu");
    part("skip").onclick = () => act("skip");
    part("hot-spots").onclick = () => {
      const showHotSpots = (this.showsHotSpots = !this.showsHotSpots);
      setPressed(part("hot-spots"), showHotSpots);
      act({ showHotSpots });
    };
    part("full-screen").hidden = !document.fullscreenEnabled;
    part("full-screen").onclick = () =>
      void (document.fullscreenElement ? document.exitFullscreen() : root.requestFullscreen());

    // The keys go back to the game after the mouse has been at the bar.
    const focusGame = () => part("tube").focus({ preventScroll: true });
    let isByPointer = false;
    part("bar").onpointerdown = () => (isByPointer = true);
    part("bar").onkeydown = () => (isByPointer = false);
    part("bar").onchange = () => {
      if (isByPointer) focusGame();
    };
    part("bar").onclick = ({ target }) => {
      const isDone =
        target instanceof HTMLButtonElement &&
        !target.matches(".keyboard, .open-saves, .open-help");
      if (isDone && (isByPointer || target === part("menu"))) focusGame();
    };
    for (const dialog of root.querySelectorAll("dialog")) dialog.onclose = focusGame;

    const help = find(root, "dialog.help", HTMLDialogElement);
    part("open-help").onclick = () => help.showModal();
    help.onkeydown = (event) => {
      if (event.key !== "F1") return;
      event.preventDefault();
      help.close();
    };
    // F11 and F12 are the browser's own.
    for (const [keys, purpose] of facts.keys.filter(([keys]) => !keys.startsWith("F11"))) {
      part("keys").append(make("dt", {}, keys), make("dd", {}, purpose));
    }
    offerLicences(part("licences"), find(root, ".licences pre", HTMLElement));
  }

  follow({ mode, device }: GameStatus): void {
    this.video.show(mode);
    this.sound.show(device);
  }
}
