// Puts an approval to the user on the terminal.
import type { Reply } from '../engine/agent/one-turn.ts';
import type { Answer, Proposal, Question, Rating } from '../engine/conversation/events.ts';
import { proposalText, ratingText } from '../engine/conversation/proposal-text.ts';
import { visible } from '../engine/conversation/visible.ts';
import { fillOnTerminal } from './form.ts';
import { readLine } from './terminal.ts';

const TAB = ' '.repeat(8);
/** What the choices take below the question. */
const PROMPT_ROWS = 3;

interface Choice {
  key: string;
  label: string;
  reply(): Reply | Promise<Reply>;
}

interface Approvable {
  rating: Rating;
  proposal: Exclude<Proposal, { kind: 'form' }>;
}

const yes = (more?: Partial<Answer>): Reply => ({ answer: { approved: true, ...more } });
const no = (note?: string): Reply => ({ answer: { approved: false, note } });

const isPlainLine = (text: string): boolean => !/\p{C}/u.test(text) && visible(text) === text;

function choicesFor(question: Question, signal: AbortSignal): Choice[] {
  const { rating, proposal, patterns, offersRoot } = question;
  const choices: Choice[] = [
    { key: 'y', label: 'yes', reply: () => yes() },
    { key: 'n', label: 'no', reply: () => no() },
  ];
  if (rating.level === 'low') {
    choices.push({
      key: 'a',
      label: 'all edits this turn',
      reply: () => yes({ applyEdits: 'turn' }),
    });
  }
  if (offersRoot) {
    const label = 'read as root on these hosts in this conversation';
    choices.push({ key: 'r', label, reply: () => yes({ readAsRoot: true }) });
  }
  // A line editor would take a newline or a control character in the draft for a key. It would
  // show a hidden character as it is.
  if (proposal.kind === 'command' && !proposal.triedOn && isPlainLine(proposal.command)) {
    const reply = async (): Promise<Reply> => ({
      ...yes(),
      edited: await readLine('$ ', signal, proposal.command),
    });
    choices.push({ key: 'e', label: 'edit', reply });
  }
  if (patterns) {
    const label = `always allow ${patterns.map((pattern) => `"${pattern}"`).join(' and ')} in this conversation`;
    choices.push(
      { key: 'c', label, reply: () => yes({ allow: 'conversation' }) },
      { key: 'w', label: 'in this workspace', reply: () => yes({ allow: 'workspace' }) },
    );
  }
  return choices;
}

async function choose(question: Question, signal: AbortSignal): Promise<Reply> {
  const choices = choicesFor(question, signal);
  const offer = visible(choices.map(({ key, label }) => `${key} = ${label}`).join(', '));
  const line = await readLine(`${offer}, or say what to do instead: `, signal);
  const choice = choices.find(({ key, label }) => [key, label].includes(line.toLowerCase()));
  return choice ? choice.reply() : no(line || undefined);
}

async function confirm(reply: Reply, signal: AbortSignal): Promise<Reply> {
  const line = await readLine('This cannot be undone. Type "run" to go ahead: ', signal);
  return line === 'run' ? { ...reply, answer: { ...reply.answer, confirmed: true } } : no();
}

/** Errs upwards, since a tab or a Chinese character takes several columns. */
function rowsOf(text: string, columns: number): number {
  const widths = text.split('\n').map((line) => Buffer.byteLength(line.replaceAll('\t', TAB)));
  return widths.reduce((rows, width) => rows + Math.ceil((width || 1) / columns), 0);
}

/** `patch` is the whole diff of an edit. */
export function questionText(
  { rating, proposal }: Approvable,
  patch: string | undefined,
  screen: { rows: number; columns: number },
): string {
  const text = visible(`${proposalText(proposal, patch)}\n${ratingText(rating)}`);
  // A terminal that does not know its size gives 0.
  const fits = rowsOf(text, screen.columns || 80) + PROMPT_ROWS <= (screen.rows || 24);
  return fits ? text : `${text}\nThis is longer than the screen. Scroll up to see all of it.`;
}

/** Ctrl+D rejects. */
export async function askOnTerminal(
  question: Question,
  patch: string | undefined,
  signal: AbortSignal,
): Promise<Reply> {
  const { rating, proposal } = question;
  try {
    if (proposal.kind === 'form') {
      const values = await fillOnTerminal(proposal, signal);
      return values ? { ...yes(), edited: JSON.stringify(values) } : no();
    }
    console.error(`\n${questionText({ rating, proposal }, patch, process.stderr)}`);
    const reply = await choose(question, signal);
    return reply.answer.approved && rating.level === 'critical'
      ? await confirm(reply, signal)
      : reply;
  } catch {
    return no();
  }
}
