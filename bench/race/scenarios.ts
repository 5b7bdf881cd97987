// Each scenario has the model's `steps` before its last word, and the `figures` that it yields.
import { firstRequestFigures, roundFigures, startFigures, trackerFigures } from './figures.ts';
import { readSteps, shellSteps } from './task.ts';

export const SCENARIOS = {
  hello: {
    figures: (attempt, countTokens) => ({
      ...startFigures(attempt),
      ...firstRequestFigures(attempt, countTokens),
      requests: attempt.requests.length,
    }),
  },
  fresh: { freshHome: true, figures: startFigures },
  read: { steps: readSteps, figures: roundFigures },
  shell: { steps: shellSteps, figures: roundFigures },
  // The task of `read` once more, since the sampling would slow its rounds.
  memory: {
    steps: readSteps,
    watchesMemory: true,
    suits: () => process.platform === 'linux',
    figures: ({ peak }) => peak,
  },
  mcp: {
    mcp: true,
    suits: (agent) => !agent.lacksMcp,
    // The delay lets an agent that connects in the background get as far as listing the tools.
    steps: (agent, project) => [{ ...readSteps(agent, project)[0], delayMs: 1000 }],
    figures: (attempt, countTokens) => ({
      ...startFigures(attempt),
      ...firstRequestFigures(attempt, countTokens),
      ...trackerFigures(attempt),
    }),
  },
};

/** Not measured. It fills the agent's caches, and as a proxy learns of any host that it wants. */
export const WARM_UP = {
  name: 'warm-up',
  proxied: true,
  steps: (agent, project) => [readSteps(agent, project)[0], shellSteps(agent)[0]],
};
