// Programs whose first operand is a pattern or a filter, and whose others are files.
import type { Call } from '../call.ts';
import { filesUnder } from '../files.ts';
import {
  A_NUMBER,
  type Found,
  HERE,
  known,
  knownButNumbers,
  PATH,
  type Value,
} from '../shell/values.ts';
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

/** The operands that can be files, and whether there may be none. */
function filesOf(call: Call): [files: Value[], mayBeNone: boolean] {
  const { operands } = call;
  const hasPattern = call.has(GIVES_PATTERN);
  const files = hasPattern || operands[0]?.many ? operands : operands.slice(1);
  const certain = operands.filter((each) => !each.many || (each.pattern && each !== operands[0]));
  return [files, certain.length <= (hasPattern ? 0 : 1)];
}

function searchUnder(call: Call, roots: Value[], filter: Partial<Found>): void {
  const [listed, plain] = [roots.filter((root) => root.found), roots.filter((root) => !root.found)];
  const files = filesUnder(plain, call.place, filter);
  call.use('read', files);
  call.use('search', ...listed);
  if (call.has(NAMES_ONLY) && listed.length === 0) call.output = { ...files, loose: true };
}

export function grep(call: Call): void {
  const [files, mayBeNone] = filesOf(call);
  const isDeep =
    call.name === 'rgrep' || call.has('-r -R --recursive --dereference-recursive -d --directories');
  if (isDeep) {
    const names = call.values('--include').map(({ text }) => text);
    // If an exclusion comes first, what no pattern matches is searched.
    const onlyNamed =
      call.flags.find(({ name }) => /^--(include|exclude(-from)?)$/.test(name))?.name ===
      '--include';
    return searchUnder(call, mayBeNone ? [...files, HERE] : files, { names, onlyNamed });
  }
  call.use('read', ...files);
  if (
    call.has('-c --count') &&
    files.length <= 1 &&
    !files[0]?.many &&
    call.hasOnly(`-c ${SELECTS}`)
  ) {
    call.output = A_NUMBER;
  } else if (files.length === 0) {
    passLines(call, SELECTS);
  }
}

/** `rg` and its like, which search the current folder unless they are given files or piped input. */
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
  const operands = call.operands.slice(
    /^(e|eval|ea|eval-all)$/.test(call.operands[0]?.text ?? '') ? 1 : 0,
  );
  const [filter = HERE] = operands;
  const text = knownButNumbers(filter);
  // `yq` takes a lone operand for a file.
  const files = call.name === 'yq' && operands.length === 1 ? operands : operands.slice(1);
  if (text === undefined) call.does('unknown-word');
  // Inside a string, code comes only after `\(`.
  const code = /\\\(|#/.test(text ?? '') ? text : text?.replace(/"(?:\\.|[^"\\])*"/gs, '""');
  if (/(?<![.\w])((str)?env(subst)?|ENV)\b(?!\s*:)|\.\.env/.test(code ?? ''))
    call.does('reads-secrets');
  if (/(?<![.\w])(import|include|load\w*|eval|system|modulemeta)\b(?!\s*:)/.test(code ?? '')) {
    call.does('unknown-file');
  }
  call.use('read', ...files);
  if (call.has('-i --inplace --in-place')) call.use('write', ...files);
}

export function fd(call: Call): void {
  const roots = call.operands.slice(1);
  const files = filesUnder(roots.length > 0 ? roots : [HERE], call.place, {
    names: call.values('-e --extension').map(({ text }) => `*.${text}`),
  });
  if (call.hasOnly('-e --extension -t --type -H -I -0 -g -d -E'))
    call.output = { ...files, loose: true };
}

/** Rates the command after `-x`, which takes all the words that follow. */
export function fdWithCommand(call: Call): void {
  const start = call.args.findIndex((arg) =>
    /^(-[a-zA-Z]*[xX]|--exec(-batch)?)$/.test(known(arg) ?? ''),
  );
  if (start >= 0)
    call.run(substitute([...call.args.slice(start + 1), { text: '{}' }], '{}', { text: PATH }));
  fd(call);
}
