// A message has several sides, and the few places go to memories that answer different ones.

/** What a candidate loses if one before it fits by the very same words. */
const REPETITION = 0.6;

interface Candidate {
  score: number;
  /** What each word of the message adds to its fit. */
  evidence: number[];
}

/** The share of a candidate's evidence that another has too. */
function overlap({ evidence }: Candidate, other: Candidate): number {
  let shared = 0;
  let all = 0;
  for (const [at, amount] of evidence.entries()) {
    shared += Math.min(amount, other.evidence[at]!);
    all += amount;
  }
  return shared / all;
}

/** Best first, and of equals the earlier. This is known as maximal marginal relevance. */
export function varied<Each extends Candidate>(candidates: Each[], count: number): Each[] {
  const worths = new Map(candidates.map((each) => [each, each.score]));
  const chosen: Each[] = [];
  while (chosen.length < count && worths.size > 0) {
    const [best] = [...worths].reduce((one, other) => (other[1] > one[1] ? other : one));
    chosen.push(best);
    worths.delete(best);
    for (const [each, worth] of worths) {
      worths.set(each, Math.min(worth, each.score * (1 - REPETITION * overlap(each, best))));
    }
  }
  return chosen;
}
