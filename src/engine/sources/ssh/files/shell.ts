// Runs the scripts, and puts their outcomes into words.
import { hash, randomBytes } from 'node:crypto';
import { errorText } from '../../../conversation/messages.ts';
import type { Replacement } from '../../files/file-tool.ts';
import { quote } from '../transport/script.ts';
import {
  isTrouble,
  MAX_BYTES,
  notWritten,
  type RemotePath,
  type Removal,
  trouble,
} from './remote.ts';
import { READ, REMOVE, REPLACE, WHO_CAN_WRITE } from './scripts.ts';
import { Refusal, Sftp } from './sftp.ts';

export type Account = 'user' | 'root';

const LOOK_SECONDS = 15;
const WORK_SECONDS = 600;
/** Memory first, which has room when the disk is full and is wiped by a restart. `.` is home. */
const STAGING_FOLDERS = ['/dev/shm', '/tmp', '.'];

interface Ending {
  /** The script's own, or `unstarted`, or `unknown` if its end was not seen. */
  word: string;
  /** What the script printed or, if it did not start, what sudo said. */
  said: Buffer;
}

/** Undefined if the account has no shell. Opening the file to find out would alert its watchers. */
export async function whoCanWrite(file: RemotePath): Promise<Account | undefined> {
  const { word } = await runScript(file, WHO_CAN_WRITE, 'user', [], LOOK_SECONDS);
  if (word === 'through') throw new Error(`${file.label} leads through a file, not a folder.`);
  if (word === 'unknown') throw new Error(`${file.host} stopped answering. Nothing was written.`);
  return word === 'user' || word === 'root' ? word : undefined;
}

export async function readAsRoot(file: RemotePath): Promise<{ bytes: Buffer } | undefined> {
  const ending = await runScript(file, READ, 'root');
  const { word, said } = ending;
  if (word === 'missing') return undefined;
  if (said.length > MAX_BYTES) throw trouble(file, 'large');
  if (word === 'done') return { bytes: said };
  if (word === 'unknown') throw new Error(`${file.host} stopped answering. Try again.`);
  // Once the script has started, its output may be a part of the file, which must not be quoted.
  const cause = word === 'unstarted' ? ` ${lastLines(said)}` : '';
  throw obstacle(file, ending) ?? new Error(`${file.label} could not be read as root.${cause}`);
}

export function replaceByScript(
  file: RemotePath,
  { before, bytes }: Replacement,
  account: Account,
): Promise<void> {
  return change(file, REPLACE, account, { before: before?.bytes, bytes });
}

export function removeByScript(
  file: RemotePath,
  { bytes, folders }: Removal,
  account: Account,
): Promise<void> {
  return change(file, REMOVE, account, { before: bytes, bytes: Buffer.alloc(0) }, folders);
}

async function change(
  file: RemotePath,
  script: string,
  account: Account,
  { before, bytes }: { before?: Buffer; bytes: Buffer },
  args: string[] = [],
): Promise<void> {
  const old = before ? hash('sha256', before) : 'none';
  const head = Buffer.from(`${old} ${hash('sha256', bytes)} ${bytes.length}\n`);
  const sftp = await Sftp.open(file);
  const staged = await stage(Buffer.concat([head, bytes]), sftp).catch((error) => {
    throw notWritten(file, errorText(error));
  });
  const ending = await runScript(file, script, account, [staged, ...args]);
  if (ending.word === 'done') return;
  sftp.discard(staged);
  throw obstacle(file, ending) ?? writeFailure(file, ending);
}

/** Puts the bytes where only the user and root can read them, and returns that path. */
async function stage(bytes: Buffer, sftp: Sftp): Promise<string> {
  let refusal: unknown;
  for (const folder of STAGING_FOLDERS) {
    try {
      const absolute = folder === '.' ? await sftp.realPath(folder) : folder;
      const path = `${absolute}/.belay-upload-${randomBytes(12).toString('hex')}`;
      await sftp.upload(path, bytes, 0o600);
      return path;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      refusal = error;
    }
  }
  throw refusal;
}

function obstacle(file: RemotePath, { word, said }: Ending): Error | undefined {
  if (word === 'link') return new Error(`${file.label} is a link to ${said}. Use that path.`);
  return isTrouble(word) ? trouble(file, word) : undefined;
}

function writeFailure(file: RemotePath, { word, said }: Ending): Error {
  if (word === 'damaged') {
    return new Error(`${file.label} is partly written. Tell the user. ${lastLines(said)}`);
  }
  const unverified = 'The copy on the host could not be verified with sha256sum.';
  return notWritten(file, word === 'unverified' ? unverified : lastLines(said));
}

function lastLines(said: Buffer): string {
  return said.subarray(-500).toString().trim();
}

async function runScript(
  { connection, group, signal, path }: RemotePath,
  script: string,
  account: Account,
  args: string[] = [],
  seconds = WORK_SECONDS,
): Promise<Ending> {
  const mark = randomBytes(12).toString('hex');
  const line = ['sh', '-c', script, 'belay', mark, path, ...args].map(quote).join(' ');
  const chunks: Buffer[] = [];
  try {
    const { cut } = await connection.run({
      ...(account === 'root' ? { command: `sudo ${line}`, sudo: { group } } : { command: line }),
      seconds,
      signal,
      onOutput: (output) => output.on('data', (chunk: Buffer) => chunks.push(chunk)),
    });
    return endingOf(Buffer.concat(chunks), mark, cut !== undefined);
  } catch (error) {
    return { word: 'unstarted', said: Buffer.from(errorText(error)) };
  }
}

function endingOf(output: Buffer, mark: string, wasCut: boolean): Ending {
  const start = output.indexOf(`${mark}\n`);
  if (start < 0 && !wasCut) {
    // A sudo that refuses may quote the whole script.
    return { word: 'unstarted', said: Buffer.from(output.toString().replace(/ -c .*/s, '')) };
  }
  const end = output.lastIndexOf(`\n${mark} `);
  const word = end >= 0 && /^\n\w+ (\w+)\n/.exec(output.toString('latin1', end))?.[1];
  if (!word) return { word: 'unknown', said: Buffer.alloc(0) };
  return { word, said: output.subarray(start + mark.length + 1, end) };
}
