// Long output: passing 200 MB through, and summing up, searching and paging 20 MB logs.
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { setImmediate } from 'node:timers/promises';
import { rgPath } from '@vscode/ripgrep';
import { getEncoding } from 'js-tiktoken';
import { analyzeOutput } from '../src/engine/sources/output/analyze-output.ts';
import { Attachments } from '../src/engine/store/attachments.ts';
import { CappedOutput } from '../src/engine/tools/capped-output.ts';
import { MAX_RESULT_BYTES } from '../src/engine/tools/tool.ts';
import { FORMATS, generateLog } from '../test/engine/sources/output/logs.ts';
import { report, scratchFolder, timed } from './measure.ts';

const MB = 1_000_000;
const attachments = new Attachments(scratchFolder(), 'bench');

async function analyze(args) {
  const action = await analyzeOutput.prepare(args, { attachments, ripgrep: async () => rgPath });
  return (await action.run({ signal: new AbortController().signal })).message;
}

async function passThrough(size) {
  const chunk = Buffer.from('a line of output, as a command would print it\n'.repeat(1400));
  const output = new CappedOutput(attachments.outputs);
  const time = await timed(async () => {
    while (output.bytes < size * MB) await setImmediate(output.write(chunk.toString()));
    output.within(MAX_RESULT_BYTES);
  }, 1);
  report(`${size} MB through: time`, time);
  report(
    `${size} MB through: peak memory of the process`,
    process.resourceUsage().maxRSS / 1000,
    'MB',
  );
}

async function summaries() {
  const tokenizers = ['o200k_base', 'cl100k_base'].map((name) => getEncoding(name));
  for (const [name, format] of Object.entries(FORMATS)) {
    for (const rare of format.rare) {
      const output = new CappedOutput(attachments.outputs);
      output.write(generateLog(format, rare, 20 * MB));
      const { handle } = output.within(MAX_RESULT_BYTES);
      const delay = monitorEventLoopDelay();
      delay.enable();
      let summary;
      const time = await timed(async () => (summary = await analyze({ handle })), 1);
      delay.disable();

      const tokens = Math.max(...tokenizers.map((one) => one.encode(summary).length));
      const found = /ledger|账本/.test(summary);
      if (!found || tokens >= 2000) process.exitCode = 1;
      console.log(`  20 MB, ${name}: ${found ? 'shows' : 'MISSES'} "${rare.split('\n').at(-1)}"`);
      report('  summary', time);
      report('  summary, by the costlier of two tokenizers', tokens, 'tokens');
      report('  longest pause of the event loop', delay.max / 1e6);
      report('  search', await timed(() => analyze({ handle, pattern: 'ledger|账本' }), 3));
      report('  page', await timed(() => analyze({ handle, offset: 1 }), 3));
    }
  }
}

for (const size of [20, 200, 2000]) await passThrough(size);
await summaries();
