// The steps that worked for a task, and how often they have since.
import type { Ending } from '../conversation/events.ts';
import { clip } from '../sources/files/lines.ts';
import type { MemoryDetail, StoredMemory } from '../store/memory-rows.ts';
import { isAlike } from './likeness.ts';
import { idOf, type Keeper, type Origin } from './keeper.ts';
import { isEveryday, type Step } from './steps.ts';
import { MAX_TEXT } from './text.ts';
import { topicOf } from './topics.ts';

const MAX_STEPS = 6;
/** The share of their steps that two approaches have in common if they are the same. */
const SAME = 0.6;

export interface Attempt {
  task: string;
  /** All taken in one place. */
  steps: Step[];
  ending: Ending['reason'];
  /** The ids of what the model had been reminded of. */
  recalled: string[];
}

const marksOf = (steps: Step[]): string[] => [...new Set(steps.flatMap(({ marks }) => marks))];

function textOf({ task, steps = [], hint }: MemoryDetail): string {
  return clip(`${task} → ${steps.join(', ')}${hint ? ` — ${hint}` : ''}`, MAX_TEXT - 1);
}

/** Of a long turn, the last steps: the first are mostly a search for the way. */
function lastOf(steps: Step[]): Step[] {
  const distinct = new Map(steps.map((step) => [String(step.marks), step]));
  return [...distinct.values()].slice(-MAX_STEPS);
}

/**
 * Any task may be done by editing a file and running the tests. So steps tell a task from others
 * only if two of them are particular, and otherwise its words must.
 */
function closest(known: StoredMemory[], marks: string[], task: string): StoredMemory | undefined {
  const fitting = known.flatMap((memory) => {
    const own = memory.detail.approach ?? [];
    const shared = own.filter((mark) => marks.includes(mark));
    const share = shared.length / (own.length + marks.length - shared.length);
    if (share < SAME) return [];
    const isParticular = shared.filter((mark) => !isEveryday(mark)).length > 1;
    return isParticular || isAlike(task, memory.detail.task ?? '') ? { memory, share } : [];
  });
  return fitting.sort((one, other) => other.share - one.share)[0]?.memory;
}

/** Where a file was changed, the hint is about that change, and not about the steps around it. */
function hintFor(task: string, steps: Step[], before: MemoryDetail): string | undefined {
  const holds = steps.every(({ command }) => command) || isAlike(task, before.task ?? '');
  return holds ? before.hint : undefined;
}

/** The rejections and the failed commands that nothing after them has made good. */
function setbacksOf(steps: Step[]): Step[] {
  return steps.filter(({ outcome, looks, command }, at) => {
    const later = steps.slice(at + 1).filter((step) => step.outcome === 'worked' && !step.looks);
    if (outcome === 'rejected') return later.length === 0;
    return outcome === 'failed' && !looks && !later.some((step) => !command || step.command);
  });
}

/** Returns the id of the experience that has worked, if any. */
export async function learnExperience(
  keeper: Keeper,
  attempt: Attempt,
  origin: Origin,
): Promise<string | undefined> {
  const { task, steps, ending, recalled } = attempt;
  const { scope } = steps[0]!;
  const known = await keeper.rows.find({ scopes: [scope], kind: 'experience' });
  const setbacks = setbacksOf(steps);
  const good = lastOf(steps.filter(({ outcome }) => outcome === 'worked'));
  const hasWorked = ending === 'finished' && setbacks.length === 0 && good.length > 0;
  const approach = marksOf(hasWorked ? good : lastOf(steps));
  const same = closest(known, approach, task);

  const blamed = marksOf([...setbacks, ...steps.filter(({ outcome }) => outcome === 'rejected')]);
  const failures = known.filter((memory) =>
    memory === same
      ? setbacks.length > 0 || ending === 'round-limit'
      : recalled.includes(memory.id) &&
        memory.detail.approach?.some((mark) => blamed.includes(mark)),
  );
  for (const { id } of failures) await keeper.count({ ...origin, memory: id, outcome: 'failed' });
  if (!hasWorked) return undefined;

  const detail = {
    task,
    steps: good.map(({ text }) => text),
    hint: same && hintFor(task, good, same.detail),
    approach: same?.detail.approach ?? approach,
  };
  const id = same?.id ?? idOf('experience', scope, String([task, ...approach]));
  const topic = same?.topic ?? topicOf(task, approach);
  const fresh = {
    id,
    kind: 'experience',
    scope,
    topic,
    text: textOf(detail),
    detail,
    author: 'belay',
  } as const;
  await keeper.teach(same?.author === 'user' ? same : fresh, origin, 'worked');
  return id;
}

export async function addHint(keeper: Keeper, id: string, hint: string): Promise<void> {
  const experience = await keeper.rows.get(id);
  if (!experience || experience.author === 'user') return;
  const detail = { ...experience.detail, hint };
  await keeper.rows.update(id, { detail, text: textOf(detail), author: 'model' });
  await keeper.recount(id);
}
