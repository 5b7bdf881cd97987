// A task of 500 rounds, each of which reads 2 KB, in a small and in a large window.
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

for (const contextTokens of [8192, 1_000_000]) {
  const { folder, model, turn, close } = await benchEngine({ contextTokens });
  const reads = Array.from({ length: 500 }, (_, n) => {
    writeFileSync(join(folder, `${n}.txt`), `const value${n} = compute(${n});\n`.repeat(70));
    return { text: `On to file ${n}.`, calls: [['read_file', { path: `${n}.txt` }]] };
  });
  scriptLongTask(model, [...reads, { text: 'Done.' }]);
  const pauses = pausesIn(await turn('long', []));
  const plain = (from, to) => medianOf(pauses.slice(from, to).filter((each) => !each.compaction));

  report(`window of ${contextTokens}: from a reply to the next round, 20 to 60`, plain(20, 60));
  report('the same, 460 to 500', plain(460, 500));
  report('JSON.stringify of request 500', await timed(() => JSON.stringify(model.requests.at(-1))));
  const compacted = pauses.filter(({ compaction }) => compaction);
  const kinds = Map.groupBy(compacted, ({ compaction }) =>
    compaction.summary ? 'a summary, the scripted model included' : 'handles',
  );
  for (const [kind, all] of kinds) report(`${all.length} times with ${kind}`, medianOf(all));
  await close();
}
