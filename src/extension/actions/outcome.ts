// How a turn is summed up for a user who is not looking at the panel.
import {
  changesByFile,
  changesIn,
  lastingCallsIn,
} from '../../engine/conversation/changed-files.ts';
import type { Event } from '../../engine/conversation/events.ts';
import { lastAnswer } from '../../engine/conversation/last-answer.ts';
import type { Problem } from '../../engine/conversation/messages.ts';
import { clip } from '../../webview/text/format.ts';
import { say, sentences, t } from '../../webview/text/language.ts';

const MAX_QUOTE = 200;

export interface Outcome {
  text: string;
  failed: boolean;
  /** Files have changed. */
  undoable: boolean;
}

function quote(text = ''): string {
  return clip(text.trim().replace(/\s+/g, ' '), MAX_QUOTE);
}

export function problemLine(problem: Problem): string {
  return sentences(say(problem), quote(problem.detail));
}

function changeLine(events: Event[]): string | undefined {
  const files = changesByFile(changesIn(events));
  if (files.length > 1) return t('Belay changed {0} files.', files.length);
  const [file] = files;
  return file && t('Belay changed {0} (+{1} −{2}).', file.label, file.added, file.removed);
}

/** `events` are those of one turn, to its end. Undefined if the user knows all that happened. */
export function outcomeOf(events: Event[]): Outcome | undefined {
  const end = events.at(-1);
  if (end?.type !== 'done') return undefined;
  const changed = changeLine(events);
  const hasLasting = changed !== undefined && lastingCallsIn(events).length > 0;
  const tell = (text?: string, failed = false): Outcome => ({
    text: sentences(changed, text, hasLasting && t('What its commands did cannot be undone.')),
    failed,
    undoable: changed !== undefined,
  });

  if (end.reason === 'failed') return tell(problemLine(end.problem), true);
  if (end.reason === 'stopped') return changed ? tell() : undefined;
  if (end.reason !== 'finished') return tell(t('Belay could not finish.'), true);
  if (changed) return tell();

  const answer = events.findLast((event) => event.type === 'answer');
  if (answer && !answer.approved && !answer.note) return undefined;
  const isJson = events.some((event) => event.type === 'user' && event.json);
  return tell(sentences(t('Belay changed nothing.'), !isJson && quote(lastAnswer(events))));
}
