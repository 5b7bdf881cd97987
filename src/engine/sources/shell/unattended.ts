// Nobody can type into a command. This keeps programs from waiting, and tells when one has tried.

/** Variables that make pagers, editors and prompts give up. */
export const UNATTENDED = {
  TERM: 'dumb',
  PAGER: 'cat',
  GIT_PAGER: 'cat',
  EDITOR: 'false',
  VISUAL: 'false',
  GIT_EDITOR: 'false',
  GIT_SEQUENCE_EDITOR: 'false',
  GIT_TERMINAL_PROMPT: '0',
  SSH_ASKPASS_REQUIRE: 'never',
};

/** Without a terminal other editors give up, but Vim says this and then waits for ever. */
export const VIM_WARNING = /^Vim: Warning: Output is not to a terminal$/m;
/** Vim pauses for two seconds before it runs a script, and gets two more to finish. */
export const VIM_MS = 4000;

export const NO_INPUT =
  'Commands get no terminal and no input. Pass answers by flag or pipe, or ask the user to run it.';

/** How programs complain that nobody is there to type. */
const COMPLAINTS = [
  /not (a|to a|from a) (tty|terminal)|\/dev\/tty|terminal (is|prompts)/i,
  /editor 'false'|EOF when reading/i,
  /enter pass(word|phrase)|password.*: *$/im,
];
const TAIL_CHARACTERS = 1000;

/** Keeps as much of a command's output as `wantedInput` looks at. */
export function extendTail(tail: string, text: string): string {
  return (tail + text.slice(-TAIL_CHARACTERS)).slice(-TAIL_CHARACTERS);
}

export function wantedInput(
  command: string,
  { cut, code }: { cut?: string; code?: number },
  tail: string,
): boolean {
  if (cut === 'needs-terminal' || command.split('\n').some(hasBareRead)) return true;
  const hasFailed = cut !== undefined || code !== 0;
  return hasFailed && COMPLAINTS.some((complaint) => complaint.test(tail));
}

/** The shell's own `read`, with nothing piped or redirected into it, fails without a word. */
function hasBareRead(line: string): boolean {
  const lastRead = [...line.matchAll(/(^|;|&&)\s*read(\s|$)/g)].at(-1);
  return lastRead !== undefined && !line.includes('<', lastRead.index);
}
