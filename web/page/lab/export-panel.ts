// Downloads what the command would write, and shows that command.

import type { Bytes, Description, Downloads } from "../calls.ts";
import { downloadLink, make, messageOf } from "../dom.ts";
import { Abandoned } from "../thread.ts";
import { type Context, latestOnly, SETTLE_MILLISECONDS } from "./context.ts";

export interface Exporter {
  /** Each format's name, and what it is. */
  formats: [name: string, purpose: string][];
  describe(format: string): Promise<{ value: Description }>;
  export(format: string): Promise<{ value: Downloads; parts: Bytes[] }>;
  onDescribed(description: Description): void;
}

export class ExportPanel {
  readonly root = make("section", { className: "panel export", "aria-label": "Download" });
  /** Brings the command line up to date. */
  readonly refresh: () => void;
  private readonly format = make("select", { "aria-label": "Format" });
  private readonly button = make("button", { className: "primary download" }, "Download");
  private readonly command = make("code", { className: "command" });
  private readonly result = make("div", { className: "result", role: "status" });

  constructor(
    private readonly exporter: Exporter,
    { fail, signal }: Context,
  ) {
    this.format.append(...exporter.formats.map(([name, purpose]) => new Option(purpose, name)));
    const describe = latestOnly(() => this.describe(), fail);
    let timer: number | undefined;
    this.refresh = () => {
      clearTimeout(timer);
      timer = window.setTimeout(describe, SETTLE_MILLISECONDS);
    };
    this.format.onchange = this.refresh;
    this.button.onclick = () => void this.download();
    const copy = make("button", { "aria-label": "Copy the command line" }, "Copy");
    copy.onclick = () => {
      getSelection()?.selectAllChildren(this.command);
      // Where the clipboard is forbidden, the text is at least selected.
      if (isSecureContext)
        navigator.clipboard.writeText(this.command.textContent).catch(() => undefined);
    };
    signal.addEventListener("abort", () => this.showResult());
    this.root.append(
      make("h2", {}, "Download"),
      make("div", { className: "pair" }, this.format, this.button),
      this.result,
      make("h3", {}, "The same on the command line"),
      make("div", { className: "pair" }, this.command, copy),
    );
  }

  private async describe(): Promise<void> {
    try {
      const { value } = await this.exporter.describe(this.format.value);
      // A line must not break between a flag's two hyphens.
      const words = value.command.split(/(?<= )(--[a-z-]+)(?= )/);
      this.command.replaceChildren(...words.map((it, at) => (at % 2 ? make("span", {}, it) : it)));
      this.command.classList.remove("failure");
      this.exporter.onDescribed(value);
    } catch (error) {
      if (error instanceof Abandoned) return;
      this.command.textContent = messageOf(error);
      this.command.classList.add("failure");
    }
  }

  private async download(): Promise<void> {
    if (this.root.hasAttribute("aria-busy")) return;
    this.root.setAttribute("aria-busy", "true");
    this.showResult(make("p", { className: "faint" }, "Writing…"));
    try {
      const { value, parts } = await this.exporter.export(this.format.value);
      const links = parts.map((bytes, index) => downloadLink(value.names[index] ?? "", bytes));
      // A browser may let only the first through, so the links stay.
      this.showResult(...links, ...value.notes.map((it) => make("p", { className: "faint" }, it)));
      for (const link of links) link.click();
    } catch (error) {
      this.showResult(make("p", { className: "failure" }, messageOf(error)));
    }
    this.root.removeAttribute("aria-busy");
  }

  private showResult(...children: Element[]): void {
    for (const link of this.result.querySelectorAll("a")) URL.revokeObjectURL(link.href);
    this.result.replaceChildren(...children);
  }
}
