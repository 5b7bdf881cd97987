import { parseArgs } from 'node:util';
import { describeEntries } from '../engine/config/trust.ts';
import { EXIT } from './exit.ts';
import { withBelay } from './host.ts';
import { confirm, hasTerminal } from './terminal.ts';

async function agrees(): Promise<boolean> {
  // In a script, running this command is the user's word.
  return !hasTerminal() || confirm('Trust these settings?');
}

export async function trust(args: string[]): Promise<number> {
  const { values } = parseArgs({ args, options: { revoke: { type: 'boolean' } } });
  return withBelay({}, async (belay) => {
    if (values.revoke) {
      belay.trust().revoke();
      console.log("This project's settings are no longer trusted.");
      return EXIT.finished;
    }
    const { entries, granted } = belay.config().trust;
    if (entries.length === 0) {
      console.log('This project sets nothing that needs trust.');
      return EXIT.finished;
    }
    console.log(describeEntries(entries));
    if (!granted) {
      if (!(await agrees())) return EXIT.short;
      belay.trust().grant(entries);
    }
    console.log('These are trusted until they change.');
    return EXIT.finished;
  });
}
