// The calls that the module answers. Each `Call` enum in web/src says what they mean.

export type Bytes = Uint8Array<ArrayBuffer>;

/** A flag's long name, and its value unless it is a switch. */
export type Flag = [name: string, value: string | null];

export interface Hardware {
  name: string;
  label: string;
  title: string;
  summary: string;
}

export interface FlagFacts {
  name: string;
  help: string;
  /** `null` for a switch. */
  valueName: string | null;
  choices: string[];
  repeats: boolean;
}

export interface Catalogue {
  modes: Hardware[];
  devices: Hardware[];
  convertFlags: FlagFacts[];
  playFlags: FlagFacts[];
  pictureFormats: string[];
  soundFormats: string[];
}

export interface Size {
  width: number;
  height: number;
}

export interface GameFacts {
  id: string;
  title: string;
  watchesPointer: boolean;
  keys: [keys: string, purpose: string][];
}

export type MouseButton = "Left" | "Right";

export interface KeyPress {
  name: string;
  text: string;
  isShifted: boolean;
  isControl: boolean;
  isRepeat: boolean;
}

export type Action =
  | "menu"
  | "skip"
  | { key: KeyPress }
  | { point: [across: number, down: number] }
  | { hold: MouseButton }
  | { release: MouseButton }
  | { scroll: number }
  | { press: number }
  | { showHotSpots: boolean }
  | { video: string }
  | { sound: string };

/** The bytes of each file that was written come with it. */
export interface StoreChanges {
  written: string[];
  removed: string[];
}

export interface GameStatus extends StoreChanges {
  hasChanged: boolean;
  ticksPlayed: number;
  mode: string;
  device: string;
  volume: number;
  isAtRest: boolean;
  isSilent: boolean;
  isTyping: boolean;
  hasQuit: boolean;
  placeOfFilm: number | null;
  soundOrders: string | null;
  notice: string | null;
  /** What scripts have logged, and their errors. These are for the author. */
  messages: string[];
  warnings: string[];
}

/** How many seconds of sound a driver has made. `run` tells it from earlier drivers. */
export interface Progress {
  run: number;
  made: number;
}

export type FileKind = "picture" | "tune" | "game" | "palette" | "bank" | "unknown";

export interface PictureSubject {
  name: string;
  mode: string;
  flags: Flag[];
}

export interface PictureFacts {
  /** The modes that video memory may be for, the most likely first. */
  modes: string[];
  /** Video memory has no source, and so no size. */
  size: [width: number, height: number] | null;
  frames: number;
  moves: boolean;
}

export type PictureView = "full" | "draft" | "source" | { tick: number };

export interface TuneSubject {
  name: string;
  device: string;
  flags: Flag[];
}

export interface TuneFacts {
  title: string | null;
  author: string | null;
  devices: string[];
  device: string;
  hasChannels: boolean;
}

export interface Tally {
  played: number;
  moved: number;
  cut: number;
  lost: number;
}

export interface Analysis {
  seconds: number;
  secondsOnce: number;
  loop: [start: number, end: number] | null;
  isEndless: boolean;
  voices: string[];
  channels: { number: number; tally: Tally | null }[];
  total: Tally | null;
  note: string | null;
}

export interface Description {
  command: string;
  refusals: Record<string, string>;
}

export interface Downloads {
  names: string[];
  notes: string[];
}

/** For each call, what it takes and what it gives. */
export interface Calls {
  "player.open": [{ name: string }, GameFacts];
  "player.restore": [{ name: string; date: string | null }, null];
  "player.start": [{ flags: Flag[]; now: number }, null];
  "player.act": [{ action: Action }, boolean];
  "player.advance": [{ now: number; stick: [number, number]; sound: Progress | null }, GameStatus];
  "player.resume": [{ now: number }, null];
  "player.draw": [{ width: number }, Size];
  "player.autosave": [null, StoreChanges];
  "player.save": [null, null];
  "player.load": [{ name: string }, null];
  "gameSound.open": [{ flags: Flag[] }, null];
  "gameSound.obey": [{ orders: string; rateHz: number }, null];
  "gameSound.render": [{ frames: number }, Progress | null];
  "lab.catalogue": [null, Catalogue];
  "lab.checkLength": [{ name: string; length: number }, null];
  "lab.addFile": [{ name: string }, null];
  "lab.identify": [{ name: string }, FileKind];
  "picture.open": [{ name: string }, PictureFacts];
  "picture.show": [
    { subject: PictureSubject; view: PictureView; thumbnail: number | null },
    Size & { note?: string | null; chosen?: Flag[] | null },
  ];
  "picture.describe": [{ subject: PictureSubject; format: string }, Description];
  "picture.export": [{ subject: PictureSubject; format: string }, Downloads];
  "tune.open": [{ name: string }, TuneFacts];
  "tune.analyse": [{ subject: TuneSubject }, Analysis];
  "tune.describe": [{ subject: TuneSubject; format: string }, Description];
  "tune.export": [{ subject: TuneSubject; format: string }, Downloads];
  "tune.play": [{ subject: TuneSubject; from: number | null; rateHz: number }, null];
  "tune.mute": [{ voices: number[] }, null];
  "tune.render": [{ frames: number }, Progress];
  "tune.scopes": [null, null];
  "tape.play": [{ video: string; goldens: string[][] }, { ticks: number; isOver: boolean }];
}

export interface Answer<Name extends keyof Calls> {
  value: Calls[Name][1];
  parts: Bytes[];
}
