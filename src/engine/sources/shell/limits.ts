// What a command may be and how long it may run, on this machine or on a host.
import * as z from 'zod';

export const DEFAULT_SECONDS = 120;
/** Linux takes no longer argument than 128 KiB. */
const MAX_COMMAND_BYTES = 128_000;

export const timeoutSeconds = z
  .number()
  .positive()
  .max(3600)
  .optional()
  .describe('Seconds; default 120');

export function checkCommand(command: string): void {
  if (command.trim() === '') throw new Error('The command is empty.');
  if (command.includes('\0')) throw new Error('A command cannot hold a NUL character.');
  if (Buffer.byteLength(command) > MAX_COMMAND_BYTES) {
    throw new Error('The command is too long. Put it in a script with write_file, and run that.');
  }
}
