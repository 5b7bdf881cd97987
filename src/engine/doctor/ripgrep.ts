import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { errorText } from '../conversation/messages.ts';
import type { Ports } from '../ports.ts';
import type { Visit } from './finding.ts';

export function checkRipgrep({ t, signal, check }: Visit, find: Ports['ripgrep']): Promise<void> {
  return check({ area: 'ripgrep' }, async () => {
    try {
      const { stdout } = await promisify(execFile)(await find(), ['--version'], { signal });
      return { status: 'ok', text: t('Version {0}.', stdout.split(/\s/)[1] ?? '?') };
    } catch (error) {
      const advice = t('Files cannot be searched. Install ripgrep, so that "rg" is on the PATH.');
      return { status: 'failed', text: `${advice}\n${errorText(error)}` };
    }
  });
}
