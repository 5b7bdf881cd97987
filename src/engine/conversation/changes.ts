// What calls do to files, and what the user takes back.
import { visibleLine } from './visible.ts';

export interface FileName {
  /** Absolute. */
  path: string;
  /** The path as people and the model know it: relative to the workspace where it can be. */
  label: string;
}

export interface LineCounts {
  added: number;
  removed: number;
}

export interface FileChange extends FileName, LineCounts {
  /** Absent on this machine. */
  host?: string;
  /** Attachment with the text before the change; absent for a new file. */
  before?: string;
  /** Attachment with the text after it. */
  after: string;
  /** The start of a unified diff, for cards and terminals. */
  patch: string;
  /** `patch` lacks a part of the change: it is cut, or a mask stands in a new line. */
  abridged?: true;
  /** Once written: the attachment with the bytes that were on disk, unless that is `before`. */
  bytes?: string;
  /** Another program has made the edit, and changed the file's encoding with it. */
  recoded?: true;
  /** Once written: the folders that were made for it, from the top down. */
  made?: string[];
  /** Once written: the lines since the start of the turn, if that has edited the file before. */
  net?: LineCounts;
}

/** One of the things that a move or a deletion takes. */
export interface Entry {
  /** Its path within the folder, with forward slashes. Empty for what the call names. */
  name: string;
  type: 'file' | 'link' | 'folder';
  mode: number;
  /** Once deleted: the attachment with a file's bytes, or with where a link led. */
  bytes?: string;
  /** Once deleted: the attachment with a text file's text, and how many lines that has. */
  text?: string;
  lines?: number;
  /** Once moved: tells it from other files, under any name. */
  identity?: string;
}

export interface Deletion extends FileName {
  /** A folder comes before what it holds. */
  entries: Entry[];
}

export interface Move extends Deletion {
  to: FileName;
  /** Once moved: the folders that were made above `to`, from the top down. */
  made?: string[];
}

export type Relocation = ({ kind: 'move' } & Move) | ({ kind: 'delete' } & Deletion);

export interface Undone {
  /** The calls whose changes were taken back. */
  calls: string[];
  /** For those of them that took a folder: the names of the entries that were taken back. */
  entries?: Record<string, string[]>;
  /** The files that the model no longer knows, each named as in its `Sighting`. */
  files?: string[];
  /** Attachments with what the undo replaced or removed. */
  kept?: { label: string; attachment: string }[];
  /** What the model is told of it. */
  note: string;
}

/** Where an entry lies when the top of its tree is at `top`. */
export function nameOf({ name }: Entry, top: FileName): FileName {
  if (!name) return { path: top.path, label: top.label };
  const separator = top.path.startsWith('/') ? '/' : '\\';
  return { path: [top.path, ...name.split('/')].join(separator), label: `${top.label}/${name}` };
}

/** For an approval: all that goes, a line for each. */
export function listOf(relocation: Relocation): string {
  const { label, entries } = relocation;
  const head = relocation.kind === 'move' ? `${label} → ${relocation.to.label}` : label;
  const lines = entries
    .slice(1)
    .map(({ name, type }) => `  ${name}${type === 'folder' ? '/' : ''}`);
  return [head, ...lines].map(visibleLine).join('\n');
}
