// A file on a host, as the file tools see it.
import type { ToolContext } from '../../../tools/tool.ts';
import { becameLink, type FileRef, type Purpose } from '../../files/file-tool.ts';
import { find, follow, type Found, missingFolders } from './find.ts';
import { rateRemoteEdit, rateRemoteRead } from './ratings.ts';
import {
  MAX_BYTES,
  type Remote,
  type RemotePath,
  type Removal,
  rootId,
  trouble,
} from './remote.ts';
import { removeBySftp, replaceBySftp } from './sftp-only.ts';
import { Sftp } from './sftp.ts';
import { readAsRoot, removeByScript, replaceByScript, whoCanWrite } from './shell.ts';

/** They look like files, but a read waits for ever and takes what it gets from other readers. */
const ENDLESS = /^\/proc\/kmsg$|^\/sys\/.*\/trace_pipe(_raw)?$/;
const IF_MISSING = { read: 'Look for it with ssh_execute.', edit: 'To create it, use write_file.' };

export interface RemoteFile extends FileRef {
  remove(removal: Removal): Promise<void>;
}

export async function remoteFile(
  given: string,
  purpose: Purpose,
  remote: Remote,
  { lastSeen }: Pick<ToolContext, 'lastSeen'>,
): Promise<RemoteFile> {
  const { host } = remote;
  const sftp = await Sftp.open(remote);
  const found = await find(given, sftp);
  const { path, stats } = found;
  const label = `${host}:${path}`;
  const file = { ...remote, path, label };
  checkKind(file, stats);

  const [readable, account] = await Promise.all([
    typeof stats === 'object' ? sftp.isReadable(path) : stats === 'missing',
    purpose === 'edit' ? whoCanWrite(file) : undefined,
  ]);
  const rootOnly = !readable;
  const writer = rootOnly ? 'root' : account;
  const id = rootOnly ? rootId(label) : label;
  return {
    host,
    path,
    label,
    id,
    ...rateRemoteRead(found, host, rootOnly),
    edit: rateRemoteEdit(found, host, writer === 'root'),
    async load(stage) {
      if (!rootOnly) return download(file);
      if (stage === 'allowed' || lastSeen(id)) return readAsRoot(file);
      // Taken for a new file. If it turns out to exist, it is left alone.
      if (stats === 'denied') return undefined;
      throw new Error(`Read ${label} with read_file before you replace it.`);
    },
    async save(replacement) {
      if (replacement.bytes.length > MAX_BYTES) throw trouble(file, 'large');
      if (writer) await replaceByScript(file, replacement, writer);
      else await replaceBySftp(file, replacement);
    },
    remove: (removal) =>
      writer ? removeByScript(file, removal, writer) : removeBySftp(file, removal),
    missingFolders: async () => missingFolders(path, await Sftp.open(file)),
    missing: () => new Error(`${label} does not exist. ${IF_MISSING[purpose]}`),
  };
}

function checkKind(file: RemotePath, stats: Found['stats']): void {
  if (ENDLESS.test(file.path)) throw trouble(file, 'special');
  if (stats === 'failed') throw new Error(`${file.host} cannot look up ${file.path}.`);
  if (typeof stats === 'string') return;
  if (stats.isDirectory()) throw trouble(file, 'folder');
  if (!stats.isFile()) throw trouble(file, 'special');
  if (stats.size > MAX_BYTES) throw trouble(file, 'large');
}

async function download(file: RemotePath): Promise<{ bytes: Buffer } | undefined> {
  const { path, label } = file;
  const sftp = await Sftp.open(file);
  const [real, stats] = await Promise.all([follow(path, sftp), sftp.stat(path)]);
  if (real !== path) throw becameLink(label);
  if (stats === 'missing') return undefined;
  checkKind(file, stats);
  const bytes = await sftp.download(path, typeof stats === 'object' ? stats.size : 0, MAX_BYTES);
  if (bytes.length > MAX_BYTES) throw trouble(file, 'large');
  return { bytes };
}
