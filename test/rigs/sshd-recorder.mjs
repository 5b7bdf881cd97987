// Stands in for the shell of a test server: it notes Belay's command, runs nothing, and reports
// success the way that src/engine/sources/ssh/transport/script.ts does.
import { appendFileSync } from 'node:fs';

const HEAD = /^\{ belay_id=(\w+); belay_command='((?:[^']|'\\'')*)'\n/;

console.log(/echo (\w+);/.exec(process.env.SSH_ORIGINAL_COMMAND)[1]);
let script = '';
for await (const text of process.stdin.setEncoding('utf8')) {
  script += text;
  const [, id, quoted] = HEAD.exec(script) ?? [];
  if (!id) continue;
  appendFileSync(process.argv[2], `${quoted.replaceAll(`'\\''`, `'`)}\0`);
  process.stdout.write(`\x1e${id}:000\n`);
  break;
}
