// What an agent itself costs when the model answers at once: Belay, bare Node and five peers.
import { availableParallelism, loadavg } from 'node:os';
import { parseArgs } from 'node:util';
import { giveUp } from '../scripts/programs.mjs';
import { AGENTS } from './race/agents.ts';
import { race } from './race/heats.ts';
import { installPeers } from './race/install.ts';
import { canIsolate, isIsolated, restartIsolated } from './race/isolation.ts';
import { SCENARIOS } from './race/scenarios.ts';
import { figureTable } from './race/table.ts';
import { targetTable } from './race/targets.ts';

const USAGE = `npm run bench race -- [--runs N] [--only SCENARIO,…] [AGENT…]
Scenarios: ${Object.keys(SCENARIOS).join(', ')}
Agents: ${Object.keys(AGENTS).join(', ')}`;

function readArguments() {
  const { values, positionals } = parseArgs({
    options: { runs: { type: 'string', default: '5' }, only: { type: 'string' } },
    allowPositionals: true,
  });
  if (!/^[1-9]\d*$/.test(values.runs)) giveUp(`--runs is a number from 1 on.\n${USAGE}`);
  return {
    runs: Number(values.runs),
    scenarios: chosen(SCENARIOS, values.only?.split(',') ?? []),
    agents: chosen(AGENTS, positionals),
  };
}

/** The named entries of `known`, or all of them if none is named. */
function chosen(known, names) {
  return (names.length > 0 ? names : Object.keys(known)).map((name) => {
    if (!Object.hasOwn(known, name)) giveUp(`The race has no "${name}".\n${USAGE}`);
    return { name, ...known[name] };
  });
}

const plan = readArguments();
if (!isIsolated && canIsolate()) {
  installPeers(plan.agents);
  restartIsolated();
}
if (!isIsolated) {
  console.log(
    'The peers are left out. They run only where they can reach nothing but loopback, which ' +
      'takes Linux, `unshare`, `ip` and the right to make network and PID namespaces.\n',
  );
  plan.agents = plan.agents.filter((agent) => !agent.package);
  installPeers([]);
}

const results = await race(plan);
console.log(`\n${figureTable(results)}\n`);
if (results.has('belay')) console.log(`${targetTable(results)}\n`);
console.log(
  `Medians of ${plan.runs}, on Node ${process.versions.node} and ${availableParallelism()} cores ` +
    `at a load of ${loadavg()[0]}. Compare figures only within one race.`,
);
if (results.values().some(({ failed }) => failed.size > 0)) process.exitCode = 1;
