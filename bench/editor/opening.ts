// A long conversation beside a short one, each opened from the history.
import { median, report } from '../measure.ts';
import { addConversation, endOf } from './stored.ts';
import { reportAgainst } from './target.ts';

const RUNS = 9;

export async function opening(window) {
  await window.clear();
  const times = { 20: [], 5000: [] };
  // Each is opened once, so no cache can help.
  for (let run = 0; run < RUNS; run++) {
    for (const messages of [20, 5000]) {
      const title = `Run ${run} with ${messages} messages`;
      await addConversation(window.vscode, { title, messages });
      times[messages].push(await window.reopen(title, endOf(title)));
    }
  }
  const [short, long] = [median(times[20]), median(times[5000])];
  report('opening a conversation of 20 messages', short);
  report('  of 5,000', long);
  reportAgainst('  the ratio', long / short, 1.5, 'x');
}
