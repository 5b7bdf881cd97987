// The Problems view, as a message carries it.
import type { Belay } from '../../belay.ts';
import type { Attached } from '../../engine/conversation/user-message.ts';
import { clip } from '../../webview/text/format.ts';
import { problemsNow, wordsOf } from '../files/diagnostics.ts';

const MAX_PROBLEMS = 100;
const MAX_CHARACTERS = 400;

/** Errors, then warnings, of the files that could be attached. A problem may quote its file. */
export async function readProblems(belay: Belay): Promise<Attached> {
  const mentions = await belay.mentions();
  const all = problemsNow().sort(
    (one, other) => one.diagnostic.severity - other.diagnostic.severity,
  );
  const first = all.slice(0, MAX_PROBLEMS);
  const labels = await mentions.labelsOfAllowed([...new Set(first.map(({ uri }) => uri.fsPath))]);
  const lines = first.flatMap(({ uri, diagnostic }) => {
    const label = labels.get(uri.fsPath);
    const words = clip(
      belay.secrets.mask(wordsOf(diagnostic)).replace(/\s+/g, ' '),
      MAX_CHARACTERS,
    ).toWellFormed();
    return label ? `${label}:${diagnostic.range.start.line + 1}: ${words}` : [];
  });
  if (lines.length < all.length) lines.push(`[${all.length - lines.length} more are left out.]`);
  return { label: 'problems', text: lines.join('\n') || 'The editor shows no errors or warnings.' };
}
