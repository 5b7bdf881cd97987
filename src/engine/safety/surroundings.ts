import type { Rating } from '../conversation/events.ts';

export interface PathTarget {
  /** Absolute and with forward slashes, but with its links not yet followed. */
  path: string;
  /** `path` is a shell pattern. A backslash makes the next character literal. */
  glob?: boolean;
  /** If it is a folder, all that is under it is meant too. */
  deep?: boolean;
  /** If it is a link, the link is meant, and not what that leads to. */
  itself?: boolean;
}

/** What the rating of a command may know of the machine that will run it. */
export interface Surroundings {
  /** What `~` stands for. */
  home: string;
  /** The workspace folders, with their links followed. None on another machine. */
  folders: string[];
  /** Follows links, where that is possible. */
  resolve(path: string): string;
  /** The paths that a shell pattern stands for. Undefined if they are too many or out of sight. */
  expand(pattern: string): string[] | undefined;
  /** A variable's value in a command's environment: '' if unset, undefined if unknown. */
  variable(name: string): string | undefined;
  /** For showing a file's contents. Names and sizes are free to list. */
  rateRead(target: PathTarget): Rating;
  /** A quick `rateRead` for the many files of one walk, none of which is itself a link. */
  walkRater(): (path: string) => Rating;
  /** `low` for an ordinary file of the workspace, and more for any other. */
  rateWrite(target: PathTarget): Rating;
}
