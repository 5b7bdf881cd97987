// How a command has ended on one host, in words for the model.
import type { HostState } from '../../../conversation/hosts.ts';
import { NO_INPUT, wantedInput } from '../../shell/unattended.ts';
import type { RemoteExit } from '../connection.ts';

const GARBLED = 'Some of the output is not UTF-8. If it is GBK, add "| iconv -f gb18030".';

export interface Ending {
  state: HostState;
  exitCode?: number;
  words: string;
}

interface Printed {
  tail: string;
  garbled: boolean;
}

/** There is no `exit` if the host has not answered Stop. */
export function endingOf(
  exit: RemoteExit | undefined,
  { command, seconds }: { command: string; seconds: number },
  { tail, garbled }: Printed,
): Ending {
  if (!exit) return { state: 'unknown', words: 'no answer to Stop, so it may still be running' };
  const ending = plainEnding(exit, seconds);
  const advice = [wantedInput(command, exit, tail) && NO_INPUT, garbled && GARBLED].filter(Boolean);
  return advice.length > 0 ? { ...ending, words: `${ending.words}. ${advice.join(' ')}` } : ending;
}

function plainEnding({ cut, code, signal }: RemoteExit, seconds: number): Ending {
  switch (cut) {
    case 'lost':
      return {
        state: 'unknown',
        words: 'connection lost, outcome unknown. Check before you repeat it',
      };
    case 'timed-out':
      return { state: cut, words: `ended after ${seconds} s` };
    case 'stopped':
      // By the user, or because their window closed.
      return { state: cut, words: 'stopped before it finished' };
    case 'needs-terminal':
      return { state: 'failed', words: 'ended, because an editor waited for keys' };
  }
  if (signal) return { state: 'failed', words: `ended by ${signal}` };
  return { state: code === 0 ? 'succeeded' : 'failed', exitCode: code, words: `exit code ${code}` };
}
