// In what order the hosts of one call get its command.
import pLimit from 'p-limit';
import { accountOf } from '../../../conversation/hosts.ts';
import type { Pause } from '../../../tools/tool.ts';
import type { Outcome } from '../../../tools/outcome.ts';
import type { HostResult, Job } from './job.ts';
import { summarise } from './summary.ts';

const AT_ONCE = 16;
/** For all hosts of a call together: about 6,000 tokens. */
const BUDGET_BYTES = 24_000;
const TRIAL_BYTES = 4_000;

/** A read goes to all hosts at once. It has done its job if any of them has answered well. */
export async function fanOut(job: Job): Promise<Outcome> {
  const limit = pLimit(AT_ONCE);
  const results = await Promise.all(
    job.hosts.map(async (host) => {
      // A host that is slow to connect takes up nobody's place.
      await job.connected(host);
      return limit(() => job.runOn(host));
    }),
  );
  return outcomeOf(job, results.some(succeeded), summarise(results, BUDGET_BYTES));
}

/** A change goes to one host alone, and the `rest` of the call waits. */
export async function tryFirst(job: Job, rest: object): Promise<Outcome | Pause> {
  const result = await job.runOn(job.hosts[0] as string);
  if (!succeeded(result)) return account(job, [result]);
  const state = `Changed: ${result.host}. Untouched so far: ${job.hosts.slice(1).join(', ')}.`;
  return {
    message: `${summarise([result], TRIAL_BYTES)}\n[${state} Then, on those:]`,
    rest,
    waits: true,
  };
}

/** A change goes to one host after another, and halts at the first that does not succeed. */
export async function rollOut(job: Job): Promise<Outcome> {
  const results: HostResult[] = [];
  for (const host of job.hosts) {
    if (job.signal.aborted || !results.every(succeeded)) break;
    results.push(await job.runOn(host));
  }
  return account(job, results);
}

/** Says where a change stands on every host. */
function account(job: Job, results: HostResult[]): Outcome {
  const summary = summarise(results, BUDGET_BYTES - TRIAL_BYTES);
  if (results.filter(succeeded).length === job.hosts.length) return outcomeOf(job, true, summary);
  return outcomeOf(job, false, `${summary}\n[Halted. ${accountOf(job.hosts, job.states)}]`);
}

function succeeded({ state }: HostResult): boolean {
  return state === 'succeeded';
}

function outcomeOf({ signal }: Job, success: boolean, message: string): Outcome {
  return signal.aborted && !success ? { success, message, cut: 'stopped' } : { success, message };
}
