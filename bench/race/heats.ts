// The order of the attempts. Agents take turns, so a change in the machine's load hits all alike.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { median } from '../measure.ts';
import { attempt, projectIn } from './attempt.ts';
import { loadTokenizer } from './install.ts';
import { WARM_UP } from './scenarios.ts';
import { makeProject } from './task.ts';

/** One agent's part in the race. */
class Lane {
  /** The names of the scenarios that it has failed, and is not given again. */
  failed = new Set();
  #samples = [];
  #folder;

  constructor(agent, folder) {
    this.agent = agent;
    this.#folder = folder;
    makeProject(projectIn(folder));
  }

  async run(scenario, countTokens) {
    if (this.hasFailed(scenario.name) || scenario.suits?.(this.agent) === false) return;
    try {
      const done = await attempt(this.agent, scenario, this.#folder);
      this.#samples.push({ scenario: scenario.name, ...scenario.figures?.(done, countTokens) });
    } catch (error) {
      this.failed.add(scenario.name);
      console.error(`${this.agent.name} failed in ${scenario.name}. ${error.message}`);
    }
  }

  hasFailed(scenario) {
    return this.failed.has(WARM_UP.name) || this.failed.has(scenario);
  }

  /** The median over the runs, if the scenario was run and never failed. */
  figure(scenario, name) {
    const samples = this.#samples.filter((sample) => sample.scenario === scenario);
    if (samples.length === 0 || this.hasFailed(scenario)) return undefined;
    return median(samples.map((sample) => sample[name]));
  }
}

/** Resolves to a map from each agent's name to its lane. */
export async function race({ agents, scenarios, runs }) {
  const countTokens = loadTokenizer();
  const folder = mkdtempSync(join(tmpdir(), 'race-'));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
  const lanes = agents.map((agent) => new Lane(agent, join(folder, agent.name)));

  for (const lane of lanes) await lane.run(WARM_UP);
  for (let run = 0; run < runs; run++) {
    console.error(`Run ${run + 1} of ${runs}`);
    const first = run % lanes.length;
    const order = [...lanes.slice(first), ...lanes.slice(0, first)];
    for (const scenario of scenarios) {
      for (const lane of order) await lane.run(scenario, countTokens);
    }
  }
  return new Map(lanes.map((lane) => [lane.agent.name, lane]));
}
