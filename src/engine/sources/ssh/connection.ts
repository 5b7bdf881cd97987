// What the tools may do with a signed-in host.
import type { Readable } from 'node:stream';
import type { SFTPWrapper } from 'ssh2';
import type { Target } from '../../conversation/hosts.ts';

export interface RemoteCommand {
  /** Bash syntax, whatever the user's login shell is. It starts in their home folder. */
  command: string;
  seconds: number;
  /** Ends the command, with all that it started, when it aborts. */
  signal: AbortSignal;
  /** The command uses `sudo`. Hosts of one group are asked for their password once. */
  sudo?: { group: Target };
  /**
   * Gets the raw output, with the error output mixed in, before any of it flows. Read or destroy
   * it: `run` resolves once it has closed.
   */
  onOutput(output: Readable): void;
}

export interface RemoteExit {
  code?: number;
  signal?: string;
  /** `lost` means that the connection dropped, so the outcome is unknown. */
  cut?: 'stopped' | 'timed-out' | 'needs-terminal' | 'lost';
}

export interface Connection {
  /** Rejects only if the command is sure not to have started. It is never run twice. */
  run(command: RemoteCommand): Promise<RemoteExit>;
  /** One session that all callers share, so do not end it. */
  sftp(): Promise<SFTPWrapper>;
}
