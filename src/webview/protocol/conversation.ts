// The messages about the conversation that is shown.
import type { ChangedFile } from '../../engine/conversation/changed-files.ts';
import type {
  Answer,
  Event,
  FileChange,
  Page,
  PlanStep,
} from '../../engine/conversation/events.ts';
import type { Entry } from '../../engine/conversation/fields.ts';
import type { FormValues } from '../../engine/conversation/forms.ts';
import type { Guidance } from '../../engine/conversation/guidance.ts';
import type { Message, Problem, Remedy } from '../../engine/conversation/messages.ts';
import type { Nothing } from './nothing.ts';

/** What the user picks on an approval. Only the host can add that they confirmed it. */
export interface Choice extends Pick<
  Answer,
  'approved' | 'note' | 'applyEdits' | 'allow' | 'readAsRoot'
> {
  /** Their version of a proposed command. */
  command?: string;
  /** What they have filled in on a form. */
  values?: FormValues;
}

export type ActiveGuidance = Omit<Guidance, 'text'>;

export type Thumb = 'up' | 'down';

/** What holds for a conversation, and cannot be told from its last page. */
export interface Standing {
  /** As they were when it was shown. */
  guidance: ActiveGuidance[];
  /** The same, and empty if it had been finished. */
  plan: PlanStep[];
  /** The ids of its background commands that run in this window. */
  running: string[];
  /** How many rewinds and retries have left, this one included. */
  versions: number;
  /** The project has settings that wait for the user's trust. */
  untrusted: boolean;
  /** The turns that a thumb would count for, by the `seq` of their endings. */
  thumbs: Record<number, Thumb | null>;
  /** The ids of the memories that it has recalled, and that are gone. */
  forgotten: string[];
}

/** How the undo of one file has gone. */
export type UndoNote =
  | { outcome: 'undone' | 'merged' | 'already' }
  | { outcome: 'conflict' | 'failed'; reason: Message; comparable: boolean };

export interface ToConversation {
  /**
   * Shows this conversation, from its last page. A new one has no events. `entries` are what has
   * been entered on its waiting forms, by the `seq` of their approvals.
   */
  show: { conversation: string; entries: Record<number, Entry[]> } & Page;
  /** Follows `show`, and comes again with the parts that change. */
  standing: { conversation: string; change: Partial<Standing> };
  /** The answer to `undo`, by the ids of the files. */
  undid: { conversation: string; notes: Record<string, UndoNote> };
  /** What happened since, in order. */
  events: { conversation: string; events: Event[] };
  /** The page asked for by `loadEarlier`. */
  earlier: { conversation: string } & Page;
  /** A fault outside any turn. */
  problem: { problem: Problem };
}

/** All of these are about the conversation that is shown. */
export interface FromConversation {
  stop: Nothing;
  continue: Nothing;
  /** `approval` is the `seq` of the approval event. The host adds the user's changes to an edit. */
  answer: { approval: number; choice: Choice };
  /** The user has begun or given up changing a command on its card. */
  editing: { approval: number; editing: boolean };
  /** Brings up the diff of a waiting edit. */
  showProposal: { approval: number };
  /** What the controls of a waiting form hold now. */
  entries: { approval: number; entries: Entry[] };
  /** Compares files with how they were before. With `past`, as they were left, not as they are. */
  review: { changes: (ChangedFile | FileChange)[]; past?: boolean };
  /** `turn` is the `seq` of its ending, and `file` the id of one of its files. */
  undo: { turn: number; file?: string };
  /** Opens the diff in which the user can settle what stopped that file's undo. */
  settle: { file: string };
  /** `message` is the `seq` of a message of the user's. */
  rewind: { message: number };
  retry: Nothing;
  fork: { turn: number };
  /** No thumb takes the last one back. */
  rate: { turn: number; thumb?: Thumb };
  /** `id` is that of a memory. */
  forget: { id: string };
  showMemory: Nothing;
  pickVersion: Nothing;
  carryOutPlan: Nothing;
  showBackground: { id: string };
  stopBackground: { id: string };
  loadEarlier: { before: number };
  /** `args` are those of the problem that it mends. */
  remedy: { remedy: Remedy; args?: Problem['args'] };
  newConversation: Nothing;
  /** `path` is absolute, or relative to a workspace folder. Lines count from 1. */
  openFile: { path: string; line?: number; column?: number };
  /** Opens a stored output in an editor. */
  openOutput: { handle: string };
  /** Only http and https are opened. */
  openLink: { url: string };
  copy: { text: string };
  insert: { text: string };
}
