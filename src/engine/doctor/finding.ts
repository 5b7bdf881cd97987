import { isAbsolute } from 'node:path';
import type { Translate } from '../conversation/translate.ts';
import type { Problem, Remedy } from '../conversation/messages.ts';

type Area =
  | 'config'
  | 'store'
  | 'ripgrep'
  | 'model'
  | 'server'
  | 'api'
  | 'script'
  | 'form'
  | 'agent'
  | 'host';

/** The step that mends it, which each host words in its own way. */
export type Fix = Remedy | 'edit' | 'connect';

export interface Subject {
  area: Area;
  name?: string;
}

export interface Verdict {
  /** With a warning it works, though not as well as it could. */
  status: 'ok' | 'warning' | 'failed';
  text: string;
  fix?: Fix;
  /** Where it is configured: a path, or the name of the settings. */
  file?: string;
  line?: number;
}

export type Finding = Subject & Verdict;

/** What every check is given. */
export interface Visit {
  t: Translate;
  /** Aborts at the time limit. */
  signal: AbortSignal;
  verdictOn(problem: Problem): Verdict;
  report(finding: Finding): void;
  /** Reports what `work` finds, or else why it has failed. Never rejects. */
  check(subject: Subject, work: () => Promise<Verdict | undefined>): Promise<void>;
}

export function titleOf({ area, name }: Subject, t: Translate): string {
  const areas: Record<Area, string> = {
    config: t('Config'),
    store: t('Store'),
    ripgrep: 'ripgrep',
    model: t('Model'),
    server: t('MCP server'),
    api: t('API'),
    script: t('Script'),
    form: t('Form'),
    agent: t('Agent'),
    host: t('Host'),
  };
  return name ? `${areas[area]} ${name}` : areas[area];
}

/** A variable or the editor's settings have no lines. */
export function placeOf({ file, line }: Verdict): string | undefined {
  return file && line && isAbsolute(file) ? `${file}:${line}` : file;
}
