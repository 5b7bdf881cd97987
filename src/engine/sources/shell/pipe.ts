// Node gives a child sockets for its output. Linux cannot open those by name, so that any script
// with `> /dev/stderr` or `tee /dev/stdout` would fail. Commands get a real pipe there instead.
import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { constants, openSync, rmSync } from 'node:fs';
import { Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export interface Pipe {
  reader: Socket;
  /** A file descriptor, for the caller to hand on and close. */
  writer: number;
}

/** Holds on to a file without opening it for reading or writing. */
const O_PATH = 0o10000000;

/** Paths of pipes whose writers have gone. Making one takes a process, so they are reused. */
const idle: string[] = [];

/** Undefined where sockets must do. */
export function openPipe(): Pipe | undefined {
  if (process.platform !== 'linux') return undefined;
  try {
    const path = idle.pop() ?? makePipe();
    const fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    const writer = openSync(path, constants.O_WRONLY);
    const reader = new Socket({ fd, readable: true, writable: false });
    reader.once('end', () => idle.push(path));
    return { reader, writer };
  } catch {
    return undefined;
  }
}

function makePipe(): string {
  const path = join(tmpdir(), `belay-${randomUUID()}`);
  try {
    execFileSync('mkfifo', ['-m', '600', path], { stdio: 'ignore' });
    return `/proc/self/fd/${openSync(path, O_PATH)}`;
  } finally {
    rmSync(path, { force: true });
  }
}
