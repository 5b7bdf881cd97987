// A task of 500 rounds, each of which reads 2 KB, in a small and in a large window.
import { subscribe } from 'node:diagnostics_channel';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scriptLongTask } from '../test/rigs/long-task.ts';
import { benchEngine } from './engine.ts';
import { median, report, timed } from './measure.ts';

/** For each round, the time from the reply before it: the call, the guards and any compaction. */
function pausesIn(events) {
  const pauses = [];
  let since = [];
  for (const event of events) {
    if (event.type === 'reply') since = [];
    since.push(event);
    if (event.type !== 'round') continue;
    const compaction = since.find(({ type }) => type === 'compaction');
    pauses.push({ ms: event.at - since[0].at, compaction });
  }
  return pauses;
}

const medianOf = (pauses) => median(pauses.map(({ ms }) => ms));

/** The engine's whole share of each round: from a response's head to the next request's last byte. */
const rounds = [];
let answeredAt;
subscribe('http.client.response.finish', () => (answeredAt = performance.now()));
subscribe('http.client.request.start', ({ request }) => {
  const sent = () => rounds.push(performance.now() - answeredAt);
  if (request.writableFinished) sent();
  else request.once('finish', sent);
});

for (const contextTokens of [8192, 1_000_000]) {
  const { folder, model, turn, close } = await benchEngine({ contextTokens });
  const reads = Array.from({ length: 500 }, (_, n) => {
    writeFileSync(join(folder, `${n}.txt`), `const value${n} = compute(${n});\n`.repeat(70));
    return { text: `On to file ${n}.`, calls: [['read_file', { path: `${n}.txt` }]] };
  });
  scriptLongTask(model, [...reads, { text: 'Done.' }]);
  rounds.length = 0;
  const pauses = pausesIn(await turn('long', []));

  report(`window of ${contextTokens}: a round, 20 to 60`, median(rounds.slice(20, 60)));
  report('the last 40 of 500', median(rounds.slice(-40)));
  report('JSON.stringify of request 500', await timed(() => JSON.stringify(model.requests.at(-1))));
  const compacted = pauses.filter(({ compaction }) => compaction);
  const kinds = Map.groupBy(compacted, ({ compaction }) =>
    compaction.summary ? 'a summary, the scripted model included' : 'handles',
  );
  for (const [kind, all] of kinds) report(`${all.length} times with ${kind}`, medianOf(all));
  await close();
}
