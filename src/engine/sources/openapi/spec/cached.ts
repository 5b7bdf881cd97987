// Parsing a large spec takes longer than all the rest of a start, so the result is kept on disk.
import { hash } from 'node:crypto';
import { mkdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { encodingOf, toText } from '../../files/encoding.ts';
import type { Spec } from './spec.ts';

interface Kept {
  /** The name of a bundle changes with its code. */
  madeBy: string;
  spec: Spec;
}

function recall(path: string, digest: string): Spec | undefined {
  try {
    const { madeBy, spec }: Kept = deserialize(readFileSync(path));
    return madeBy === import.meta.url && spec.digest === digest ? spec : undefined;
  } catch {
    return undefined;
  }
}

async function keep(path: string, spec: Spec): Promise<void> {
  const { writeWhole } = await import('../../../write-whole.ts');
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  // Unlike JSON, this stores once what many aliases share.
  const bytes = serialize({ madeBy: import.meta.url, spec } satisfies Kept);
  writeWhole(path, bytes, { mode: 0o600, fsync: false });
}

/** `location` is the path or URL that the bytes came from. */
export async function specOf(
  bytes: Buffer,
  location: string,
  home: string,
  signal: AbortSignal,
): Promise<Spec> {
  const digest = hash('sha256', bytes);
  const name = hash('sha256', location).slice(0, 32);
  const path = join(home, 'apis', 'specs', name);
  const known = recall(path, digest);
  if (known) return known;

  const encoding = await encodingOf(bytes);
  if (!encoding) throw new Error('it is not text');
  const { parseSpec } = await import('./parse.ts');
  const spec = await parseSpec(toText(bytes, encoding), digest, signal);
  // On a full disk the next start is merely slower.
  await keep(path, spec).catch(() => {});
  return spec;
}
