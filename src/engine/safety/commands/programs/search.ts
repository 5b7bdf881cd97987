// Programs whose first operand is a pattern or a filter, and whose others are files.
import type { Call } from '../call.ts';
import {
  A_NUMBER,
  type Found,
  HERE,
  known,
  knownButNumbers,
  PATH,
  type Value,
} from '../shell/values.ts';
import { filesUnder } from '../targets.ts';
import { passLines } from './lines.ts';
import { substitute } from './wrappers.ts';

const GIVES_PATTERN = '-e --regexp -f --file';
const NAMES_ONLY = '-l -L --files-with-matches --files-without-match';
const TYPES = new Map([
  ['ts', '*.{ts,tsx,cts,mts}'],
  ['js', '*.{js,jsx,vue,cjs,mjs}'],
  ['py', '*.{py,pyi}'],
  ['go', '*.go'],
  ['rust', '*.rs'],
]);
const SELECTS = '-v -i -E -F -w -x -e -m -P';
const RECURSIVE = '-r -R --recursive --dereference-recursive -d --directories';

/** Words of a jq filter, unless they name a field or a key. */
const JQ_ENVIRONMENT = /(?<![.\w])((str)?env(subst)?|ENV)\b(?!\s*:)|\.\.env/;
const JQ_LOADING = /(?<![.\w])(import|include|load\w*|eval|system|modulemeta)\b(?!\s*:)/;
const JQ_STRING = /"(?:\\.|[^"\\])*(")?/gs;

/** The operands that can be files, and whether there may be none. */
function filesOf(call: Call): [files: Value[], mayBeNone: boolean] {
  const { operands } = call;
  const hasPattern = call.has(GIVES_PATTERN);
  const files = hasPattern || operands[0]?.many ? operands : operands.slice(1);
  const certain = operands.filter((each) => !each.many || (each.pattern && each !== operands[0]));
  return [files, certain.length <= (hasPattern ? 0 : 1)];
}

function searchUnder(call: Call, roots: Value[], filter: Partial<Found>): void {
  const listed = roots.filter((root) => root.found);
  const plain = roots.filter((root) => !root.found);
  const files = filesUnder(plain, call.place, filter);
  call.use('read', files);
  call.use('search', ...listed);
  if (call.has(NAMES_ONLY) && listed.length === 0) call.output = { ...files, loose: true };
}

export function grep(call: Call): void {
  const [files, mayBeNone] = filesOf(call);
  if (call.name === 'rgrep' || call.has(RECURSIVE)) {
    return searchUnder(call, mayBeNone ? [...files, HERE] : files, grepFilter(call));
  }
  call.use('read', ...files);
  const isOneInput = files.length <= 1 && !files[0]?.many;
  const counts = call.has('-c --count') && call.hasOnly(`-c ${SELECTS}`);
  if (counts && isOneInput) call.output = A_NUMBER;
  else if (files.length === 0) passLines(call, SELECTS);
}

function grepFilter(call: Call): Partial<Found> {
  const names = call.values('--include').map(({ text }) => text);
  // If an exclusion comes first, what no pattern matches is searched.
  const first = call.flags.find(({ name }) => /^--(include|exclude(-from)?)$/.test(name));
  return { names, onlyNamed: first?.name === '--include' };
}

/** `rg` and its like search the current folder, unless they are given files or piped input. */
export function ripgrep(call: Call): void {
  if (call.has('--type-list')) return;
  if (call.has('--files')) {
    const roots = call.operands.length > 0 ? call.operands : [HERE];
    call.output = { ...filesUnder(roots, call.place), loose: true };
    return;
  }
  const [files, mayBeNone] = filesOf(call);
  searchUnder(call, mayBeNone && !call.place.piped ? [...files, HERE] : files, ripgrepFilter(call));
}

function ripgrepFilter(call: Call): Partial<Found> {
  const globs = call.values('-g --glob --iglob').map(({ text }) => text);
  const types = call.values('-t --type').map(({ text }) => TYPES.get(text) ?? '*');
  const names = [...globs.filter((glob) => !glob.startsWith('!')), ...types].flatMap((glob) => {
    const endings = /^\*\.\{(.+)\}$/.exec(glob)?.[1];
    return endings ? endings.split(',').map((ending) => `*.${ending}`) : glob;
  });
  const isExact = call.name === 'rg' && !call.mentions(/^--(iglob|glob-case|type-add)/);
  return { names, onlyNamed: isExact && names.length > 0 };
}

/** `jq` and `yq`. */
export function jq(call: Call): void {
  const hasVerb = /^(e|eval|ea|eval-all)$/.test(call.operands[0]?.text ?? '');
  const operands = call.operands.slice(hasVerb ? 1 : 0);
  const [filter = HERE] = operands;
  const text = knownButNumbers(filter);
  // `yq` takes a lone operand for a file.
  const files = call.name === 'yq' && operands.length === 1 ? operands : operands.slice(1);
  if (text === undefined) call.does('unknown-word');
  const code = withoutStrings(text ?? '');
  if (JQ_ENVIRONMENT.test(code)) call.does('reads-secrets');
  if (JQ_LOADING.test(code)) call.does('unknown-file');
  call.use('read', ...files);
  if (call.has('-i --inplace --in-place')) call.use('write', ...files);
}

function withoutStrings(filter: string): string {
  // After `\(` a string holds code, and a quote in a comment begins no string.
  if (/\\\(|#/.test(filter)) return filter;
  return filter.replace(JQ_STRING, (string, closed?: string) => (closed ? '""' : string));
}

export function fd(call: Call): void {
  rateFdCommand(call);
  const roots = call.operands.slice(1);
  const files = filesUnder(roots.length > 0 ? roots : [HERE], call.place, {
    names: call.values('-e --extension').map(({ text }) => `*.${text}`),
  });
  const printsPaths = call.hasOnly('-e --extension -t --type -H -I -0 -g -d -E');
  if (printsPaths) call.output = { ...files, loose: true };
}

/** `-x` takes all the words that follow for a command. */
function rateFdCommand(call: Call): void {
  const start = call.args.findIndex((arg) =>
    /^(-[a-zA-Z]*[xX]|--exec(-batch)?)$/.test(known(arg) ?? ''),
  );
  if (start < 0) return;
  const command = [...call.args.slice(start + 1), { text: '{}' }];
  call.run(substitute(command, '{}', { text: PATH }));
}
