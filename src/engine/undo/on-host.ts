// Undo on an SSH host, where Belay only edits and creates files.
import { posix } from 'node:path';
import { remoteFile } from '../sources/ssh/files/remote-file.ts';
import type { Hosts } from '../sources/ssh/hosts.ts';
import { Reach } from '../sources/ssh/reach.ts';
import type { Attachments } from '../store/attachments.ts';
import type { Deed } from './ledger.ts';
import { conflict, refusal } from './obstacle.ts';
import { planRewrite } from './rewrite.ts';
import type { Job } from './selection.ts';
import type { Success } from './types.ts';

interface Parts {
  hosts: Hosts;
  attachments: Attachments;
  deeds: Deed[];
  signal: AbortSignal;
}

/** The host need not be picked any more: that confines the model, and this is the user's wish. */
export async function undoOnHost(host: string, job: Job, parts: Parts): Promise<Success> {
  const { hosts, attachments, deeds, signal } = parts;
  const steps = job.steps;
  const at = job.at!;
  const { deed } = steps.at(-1)!;
  const group = new Reach(hosts, () => deed.targets).groupOf(host);
  const connection = await hosts.open([host], signal)[0]!;
  const remote = { host, connection, group, signal };
  const file = await remoteFile(at.path, 'edit', remote, { lastSeen: () => undefined });
  if (file.path !== at.path) throw conflict('undo-link', at);
  const needsRoot = file.edit.reason.code === 'edits-as-root';
  if (needsRoot && !steps.some((step) => step.deed.asRoot)) throw refusal('undo-needs-root', at);

  const rewrite = await planRewrite(await file.load('allowed'), steps, at, attachments);
  const made = deeds.flatMap((each) => (each.steps[0]?.host === host ? each.made : []));
  const folders = madeAbove(at.path, new Set(made));
  return rewrite({ save: file.save, remove: (bytes) => file.remove({ bytes, folders }) });
}

function madeAbove(path: string, made: Set<string>): string[] {
  const folder = posix.dirname(path);
  return made.has(folder) ? [folder, ...madeAbove(folder, made)] : [];
}
