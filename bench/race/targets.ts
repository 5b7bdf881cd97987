// What Belay is to reach. Times and memory are shares of pi's, which is the best peer in each.
import { formatted, markdownTable, ROWS } from './table.ts';
import { ROUNDS } from './task.ts';

/** Each kind of target says what it asks, and judges Belay's figure unless it lacks pi's. */
const shareOfPi = (most) => ({
  asks: `${most} x pi`,
  judge(own, pi) {
    if (pi === undefined) return undefined;
    // Rounded up, so that a near miss does not read as the target.
    const share = Math.ceil((100 * own) / pi) / 100;
    return { holds: share <= most, shown: `${share.toFixed(2)} x pi` };
  },
});
const atMost = (most) => ({
  asks: formatted(most),
  judge: (own) => ({ holds: own <= most, shown: formatted(own) }),
});
const everyRound = {
  asks: String(ROUNDS),
  judge: (own) => ({ holds: own === ROUNDS, shown: formatted(own) }),
};

const TARGETS = [
  ['hello', 'firstRequestMs', shareOfPi(0.5)],
  ['read', 'roundMs', shareOfPi(0.5)],
  ['shell', 'roundMs', shareOfPi(0.75)],
  ['memory', 'rssMB', shareOfPi(0.8)],
  ['hello', 'tokens', atMost(1500)],
  ['mcp', 'tokens', atMost(1700)],
  ['read', 'extending', everyRound],
  ['shell', 'extending', everyRound],
];

export function targetTable(results) {
  const rows = TARGETS.map(([scenario, name, target]) => {
    const [label] = ROWS.find((row) => row[1] === scenario && row[2] === name);
    const [own, pi] = ['belay', 'pi'].map((agent) => results.get(agent)?.figure(scenario, name));
    const verdict = own !== undefined && target.judge(own, pi);
    if (!verdict) return [label, target.asks, '', 'not measured'];
    return [label, target.asks, verdict.shown, verdict.holds ? 'yes' : 'NO'];
  });
  return markdownTable(['', 'target', 'belay', 'holds'], rows);
}
