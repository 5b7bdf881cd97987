// What the model is told of how its background commands fare.
import type { ToolContext } from '../../../tools/tool.ts';
import type { BackgroundCommand, End, Stopper } from './commands.ts';

export const GONE =
  'Background commands end when their window reloads or closes, and no other window or ' +
  'conversation reaches them. Start it again if it is needed.';

const STOPPED: Record<Stopper, string> = {
  user: 'was stopped by the user',
  agent: 'is stopped',
  belay: 'was stopped by Belay',
};

function wordsFor({ stoppedBy, code, signal }: End): string {
  if (stoppedBy) return STOPPED[stoppedBy];
  if (signal) return `was ended by ${signal}`;
  return code === undefined ? 'could not start' : `has ended with exit code ${code}`;
}

export function stateOf({ id, end, startedAt }: BackgroundCommand): string {
  const seconds = ((Date.now() - startedAt) / 1000).toFixed(1);
  return `Background command ${id} ${end ? wordsFor(end) : `is still running after ${seconds} s`}.`;
}

/** Of an id that the conversation does not reach. */
function whereIs(id: string, { background }: ToolContext): string {
  const isRunning = background.list().some((each) => each.id === id);
  if (!isRunning) return `Background command ${id} is gone. ${GONE}`;
  return (
    `Background command ${id} still runs, but only the user and the conversation that this one ` +
    'was forked from reach it.'
  );
}

/** The model takes the `believed` ones to be running. This corrects it, if it is wrong. */
export function backgroundNews(
  believed: Set<string>,
  context: ToolContext,
): { text: string; ended: string[]; running: string[] } | undefined {
  const own = new Map(context.background.of(context.conversation).map((each) => [each.id, each]));
  const ended = [...believed].filter((id) => !own.has(id) || own.get(id)?.end);
  // Another version of the conversation has started them.
  const running = [...own.values()].filter(({ id, end }) => !end && !believed.has(id));
  const lines = [
    ...ended.map((id) => {
      const command = own.get(id);
      if (!command) return whereIs(id, context);
      return `${stateOf(command)} read_background gives its last output.`;
    }),
    ...running.map(({ id, command }) => `Background command ${id} already runs: ${command}`),
  ];
  if (lines.length === 0) return undefined;
  const text = context.secrets.mask(lines.join('\n'));
  return { text, ended, running: running.map(({ id }) => id) };
}
