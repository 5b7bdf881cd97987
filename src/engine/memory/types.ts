import type { Recalled } from '../conversation/memories.ts';

export interface Memory extends Recalled {
  /** When it was last seen to hold. */
  at: number;
  source: {
    /** `belay` stands for what the engine has observed itself. */
    by: 'user' | 'model' | 'belay';
    /** Absent once that has been deleted. */
    conversation?: { id: string; title: string };
  };
  /** Of an experience or a procedure. */
  record?: { topic: string; worked: number; failed: number };
}

/** A skill that Belay has drafted from an approach that keeps working. Nothing is written yet. */
export interface SkillDraft {
  /** Of its memory. */
  id: string;
  name: string;
  /** Absolute: where its `SKILL.md` would go. */
  path: string;
  text: string;
}

export type Thumb = 'up' | 'down';

export interface BookFilter {
  /** With those of other workspaces. */
  all?: boolean;
  /** Only what this conversation has taught, in any of its versions and in any workspace. */
  conversation?: string;
  ids?: string[];
}

/** What a host can do with one owner's memories. */
export interface MemoryBook {
  /** Newest first. */
  list(filter?: BookFilter): Promise<Memory[]>;
  /** Secrets in `text` are masked. False if there is no such memory. */
  edit(id: string, text: string): Promise<boolean>;
  /** Returns how many there were. */
  forget(ids: string[]): Promise<number>;
  /** Forgets what this conversation has taught, in any of its versions. */
  forgetTaughtBy(conversation: string): Promise<number>;
  /** `turn` is the `seq` of its ending. No thumb takes the last one back. */
  rate(conversation: string, turn: number, thumb?: Thumb): Promise<void>;
  /** The turns that a thumb would count for, by the `seq` of their endings. Null if it has none. */
  thumbs(conversation: string): Promise<Record<number, Thumb | null>>;
  /** Those for this workspace that the user has neither accepted nor declined. */
  drafts(): Promise<SkillDraft[]>;
  /** With `text`, writes the skill. Without, the draft is not offered again. */
  settleDraft(id: string, text?: string): Promise<void>;
}
