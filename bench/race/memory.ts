// The most memory that an agent's processes hold together.
import { readFileSync } from 'node:fs';
import { processesOf } from './isolation.ts';

const SAMPLE_MS = 20;

function summaryOf(id) {
  try {
    return readFileSync(`/proc/${id}/smaps_rollup`, 'utf8');
  } catch {
    return ''; // It has just ended.
  }
}

function megabytes(summaries, line) {
  const kibibytes = summaries.reduce((total, text) => total + Number(line.exec(text)?.[1] ?? 0), 0);
  return (kibibytes * 1024) / 1e6;
}

/** `peak` rises until `stop` is called. */
export function watchMemory(child) {
  const peak = { rssMB: 0, pssMB: 0 };
  let earlier = [];
  const timer = setInterval(() => {
    const ids = processesOf(child);
    // A process seen for the first time may be a fork that still shows its parent's pages.
    const summaries = ids.filter((id) => earlier.includes(id)).map(summaryOf);
    peak.rssMB = Math.max(peak.rssMB, megabytes(summaries, /^Rss:\s+(\d+)/m));
    peak.pssMB = Math.max(peak.pssMB, megabytes(summaries, /^Pss:\s+(\d+)/m));
    earlier = ids;
  }, SAMPLE_MS);
  return { peak, stop: () => clearInterval(timer) };
}
