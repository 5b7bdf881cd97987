import { basename, dirname } from 'node:path';
import type { Mistake } from '../config/mistake.ts';
import type { Place } from './places.ts';

export const TIERS = ['process', 'implementation', 'reference'] as const;
export const INCLUSIONS = ['always', 'fileMatch', 'manual', 'auto'] as const;

export interface Pattern {
  /** As it is written. */
  text: string;
  regex: RegExp;
  line: number;
  /** It has once run out of time. */
  slow?: true;
}

export interface Trigger {
  keywords: string[];
  patterns: Pattern[];
  mode: 'any' | 'all';
}

export interface Needs {
  skills: string[];
  tools: string[];
  line: number;
}

export interface Found {
  path: string;
  place: Place;
}

/** A skill or a rule, as its file has it. */
export interface Entry extends Found {
  kind: 'skill' | 'rule';
  /** That of a rule is its path in short. */
  id: string;
  name: string;
  description: string;
  applies: (typeof TIERS)[number] | (typeof INCLUSIONS)[number];
  category?: string;
  tags: string[];
  priority: number;
  trigger?: Trigger;
  /** The files that bring a `fileMatch` rule in and, with a `!`, those that do not. */
  globs: Pattern[];
  needs: Needs;
  references: { path: string; description?: string; line: number }[];
  /** Only the user can bring it in. */
  byHand: boolean;
  body: string;
  /** The line on which the body starts. */
  bodyLine: number;
  /** It cannot be used. The first of its mistakes says why. */
  broken?: true;
  mistakes: Mistake[];
}

/** What a skill's folder or a rule's file is called. */
function fileNameOf({ path, place }: Found): string {
  return place.holds === 'skills' ? basename(dirname(path)) : basename(path).replace(/\.md$/i, '');
}

/** All that a file is without its front matter. */
export function plainEntry(found: Found, label: string, body = ''): Entry {
  const isSkill = found.place.holds === 'skills';
  const name = found.place.holds === 'agents' ? label : fileNameOf(found);
  return {
    ...found,
    kind: isSkill ? 'skill' : 'rule',
    id: isSkill ? name : label,
    name,
    description: '',
    applies: isSkill ? 'implementation' : 'always',
    tags: [],
    priority: 0,
    globs: [],
    needs: { skills: [], tools: [], line: 1 },
    references: [],
    byHand: false,
    body,
    bodyLine: 1,
    mistakes: [],
  };
}

/** Letter case, full-width forms and the kind of space make no difference to a name or a keyword. */
export function fold(text: string): string {
  return text.normalize('NFKC').toLowerCase().replace(/\s+/g, ' ');
}

/** What the user or the model may call it. */
export function namesOf(entry: Entry): string[] {
  return entry.place.holds === 'agents' ? [] : [entry.id, entry.name, fileNameOf(entry)];
}

/** A fault that makes a file unusable. */
export class LineError extends Error {
  readonly line: number;

  constructor(line: number, message: string) {
    super(message);
    this.line = line;
  }
}
