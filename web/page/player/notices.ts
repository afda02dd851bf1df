// Words over the picture. They pass through no card.

import { find, make } from "../dom.ts";

const NOTICE_MILLISECONDS = 3000;
const MAX_WARNINGS = 4;

export class Notices {
  private readonly notice: HTMLElement;
  private readonly warnings: HTMLElement;
  private timer: number | undefined;

  constructor(private readonly root: Element) {
    this.notice = find(root, ".notice", HTMLElement);
    this.warnings = find(root, ".warnings", HTMLElement);
  }

  /** Shows a few words for a moment. */
  show(text: string): void {
    this.notice.textContent = text;
    clearTimeout(this.timer);
    this.timer = window.setTimeout(() => (this.notice.textContent = ""), NOTICE_MILLISECONDS);
  }

  /** Shows a warning until the player closes it. */
  warn(text: string): void {
    if ([...this.warnings.children].some((it) => it.firstChild?.textContent === text)) return;
    const close = () => {
      warning.remove();
      find(this.root, ".tube", HTMLElement).focus();
    };
    const warning = make("p", {}, text, make("button", { onclick: close }, "Close"));
    this.warnings.append(warning);
    if (this.warnings.children.length > MAX_WARNINGS) this.warnings.firstChild?.remove();
  }
}
