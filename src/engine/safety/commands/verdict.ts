import type { Rating } from '../../conversation/events.ts';

/** One thing that a command line does: run a program, redirect, assign, and so on. */
export interface CommandPart extends Rating {
  /**
   * Where it runs a program: the words, without quotes, and null for one that is not known before
   * it runs. A wrapper such as `sudo` is one part, and what it runs is another.
   */
  words?: (string | null)[];
  /**
   * How many leading words say what it does, as two do in `npm test --watch`. Absent where any
   * further word could make it do anything, as with `node` or `npx`.
   */
  stem?: number;
  /** It runs in a container or on another host. */
  elsewhere?: boolean;
  /** It runs in a folder outside the workspace, where its words mean other files. */
  away?: boolean;
}

/** The rating of the riskiest part, and all the parts for the user's rules to match. */
export interface CommandVerdict extends Rating {
  parts: CommandPart[];
}
