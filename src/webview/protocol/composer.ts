// The messages about what the user sends next: its text, its chips, its mode, model and hosts.
import type { Image, SafetyMode } from '../../engine/conversation/events.ts';
import type { Target } from '../../engine/conversation/hosts.ts';
import type { Reasoning } from '../../engine/conversation/model-choice.ts';
import type { Mode } from '../../engine/conversation/user-message.ts';
import type { Chip } from './chips.ts';
import type { Nothing } from './nothing.ts';

export interface Completion {
  /** Takes the place of the word that is being typed. */
  text: string;
  icon: string;
  title: string;
  /** What may follow it, such as a prompt's arguments. */
  hint?: string;
  /** Such as a file's folder. */
  aside?: string;
  chip?: Chip;
}

/** The one that Belay runs on, and so calls local. */
export interface Machine {
  name: string;
  /** It is not the one that the user sits at. */
  remote: boolean;
  sshConfig: string;
}

/** The selected node that JSON mode would work on. */
export interface JsonOffer {
  file: string;
  node: string;
}

/** What the editor has that the message may take. */
export interface Offered {
  /** The selection, if there is one, and then the file. */
  chips: Chip[];
  json?: JsonOffer;
}

export interface ToComposer {
  /** What the host has kept of the text since the page last loaded. */
  draft: { text: string };
  /** A message that was not stored, or an earlier one: put it back. */
  unsent: { text: string };
  /** The host sends a message on the user's behalf. */
  submitted: Nothing;
  /** There is no model before the first set-up. An outside `agent` is its own. */
  settings: { model?: string; agent?: string; reasoning?: Reasoning; safety?: SafetyMode };
  mode: { mode: Mode };
  machine: { machine: Machine };
  /** The hosts that the next message goes to. */
  targets: { targets: Target[] };
  chips: { chips: Chip[] };
  offered: { offered: Offered };
  thumbnail: { key: string; image: Image };
  /** An answer to `complete`, best first. Fuller ones may follow. */
  completions: { word: string; items: Completion[] };
  /** The answer to `listPrompts`, newest first. */
  prompts: { prompts: string[] };
  focus: Nothing;
}

export interface FromComposer {
  /**
   * With the chips, to the conversation that is shown. `json` is the label that the user saw, and
   * `draft` is what the host is to keep from now on.
   */
  send: { text: string; json?: JsonOffer; draft: string };
  /** Kept by the host, so that it outlives the panel. */
  draft: { text: string };
  /** `word` starts with `@` or `/`. Without one, the list has closed. */
  complete: { word?: string };
  listPrompts: Nothing;
  addChip: { chip: Chip };
  /** Dragged from VS Code's own views. */
  addFiles: { uris: string[] };
  /** A file whose path the browser does not tell. */
  addCopy: { name: string; label: string; bytes: Uint8Array };
  pickFiles: Nothing;
  dropChip: { key: string };
  loadThumbnail: { key: string };
  /** Without a mode, the user picks one. */
  switchMode: { mode?: Mode };
  switchSafety: Nothing;
  openHistory: Nothing;
  /** The config may have changed in a way that nothing reports. */
  checkSettings: Nothing;
  pickHosts: Nothing;
  dropTarget: { name: string };
}
