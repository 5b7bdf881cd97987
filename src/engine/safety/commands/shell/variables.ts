// Reading and setting variables, and which of them matter.
import { anyOf } from '../../../regexps.ts';
import { note, type Place, spend } from './place.ts';
import type { Variable } from './scope.ts';
import {
  ANY,
  known,
  NAME,
  NUMBER,
  PATH,
  UNKNOWN,
  UNSET,
  type Value,
  withoutMarks,
} from './values.ts';

const SECRET = anyOf(
  [
    /token|secret|passw|passphrase|credential|api_?key|private|cookie|webhook/,
    // Short words count only whole. SSH_AUTH_SOCK and PWD are no secrets.
    /(^|_)(keys?|pass|pw|pat|auth|creds?|dsn|salt|jwt|sk)($|_(?!sock))|._pwd$/,
    // Addresses that hold a password.
    /(database|db|redis|mysql|amqp|broker)_ur[il]|connection_?string/,
    /^(?=.*(mongo|postgres)).*_ur[il]/,
  ],
  'is',
);

/** They change only how things are shown, or keep git from locking and asking. */
const HARMLESS = anyOf([
  /^(LANG|LANGUAGE|LC_[A-Z]+|TZ|TERM|COLUMNS|LINES|MANWIDTH)$/,
  /^(NO_COLOR|FORCE_COLOR|CLICOLOR(_FORCE)?|GREP_COLORS?|(LS|S|SYSTEMD)_COLORS)$/,
  /^(TIME_STYLE|TIMEFORMAT|S_TIME_FORMAT|BLOCK_?SIZE)$/,
  /^(GIT_OPTIONAL_LOCKS|GIT_TERMINAL_PROMPT)$/,
]);
const PAGER = /^((GIT|SYSTEMD|GH)_|MAN)?PAGER$/;

const POWERFUL = anyOf([
  // The shell acts on these.
  /^(PATH|IFS|HOME|CDPATH|ENV|PWD|OLDPWD|SHELL|SHELLOPTS|GLOB[A-Z]+|EXECIGNORE|POSIXLY_CORRECT)$/,
  /^(PS\d|PROMPT_COMMAND|S?RANDOM|SECONDS|OPTIND|HIST[A-Z]+|MAILCHECK|TEXTDOMAIN\w*|BASH\w*|_)$/,
  // These are so often exported that setting one reaches programs.
  /^(TMPDIR|EDITOR|VISUAL|KUBECONFIG|\w*PAGER|\w+_(proxy|PROXY))$/,
  /^(LD_|DYLD_|GIT_|SSH_|XDG_|DOCKER_|NODE_|PYTHON|PERL|RUBY|JAVA_|LESS|npm_)\w*$/,
]);

const NUMERIC = /^([?$#!]|S?RANDOM|SECONDS|LINENO|E?UID|PPID|BASHPID|EPOCHSECONDS|PIPESTATUS)$/;
/** Bash sets these itself, whatever they held before. */
const OWN = /^([_0@*-]|BASH\w*|OLDPWD|REPLY|OPTARG|MAPFILE|DIRSTACK|FUNCNAME|IFS)$/;

const MAX_VALUE_LENGTH = 131_072;

export function isSecretName(name: string): boolean {
  return SECRET.test(name);
}

export function isVariableName(name: string): boolean {
  return /^[A-Za-z_]\w*$/.test(name);
}

export function lookUp(name: string, place: Place): Value {
  const { scope, surroundings } = place;
  if (NUMERIC.test(name)) return { text: NUMBER };
  if (/^[1-9]\d*$/.test(name)) return scope.args?.[Number(name) - 1] ?? UNKNOWN;
  if (OWN.test(name)) return UNKNOWN;
  const set = scope.variables.get(name);
  if (set) return set;
  if (name === 'HOME') return { text: surroundings.home };
  if (name === 'PWD') return { text: scope.strayed ? PATH : (scope.cwd ?? PATH) };
  if (isSecretName(name)) {
    note(place, 'reads-secrets', `$${name}`);
    return UNKNOWN;
  }
  const inherited = scope.opaque ? undefined : surroundings.variable(name);
  if (!inherited && /^(USER|LOGNAME|HOSTNAME)$/.test(name) && !scope.opaque) return { text: NAME };
  return { text: inherited === undefined ? ANY : withoutMarks(inherited) || UNSET };
}

/** Sets a variable, and records that if it could change what a program does. */
export function assign(name: string, value: Variable, source: string, place: Place): void {
  const old = place.scope.variables.get(name);
  const exported = value.exported || old?.exported;
  const matters =
    exported || POWERFUL.test(name) || NUMERIC.test(name) || place.surroundings.variable(name);
  if (matters && !isHarmless(name, value)) note(place, 'sets-variable', source);
  const kept = value.text.length > MAX_VALUE_LENGTH ? UNKNOWN : value;
  remember(name, { ...kept, exported, local: value.local || old?.local }, place);
}

export function remember(name: string, value: Variable | undefined, place: Place): void {
  const variables = new Map(place.scope.variables);
  spend(place, variables.size / 16);
  if (value) variables.set(name, value);
  else variables.delete(name);
  place.scope = { ...place.scope, variables };
}

function isHarmless(name: string, value: Value): boolean {
  const text = known(value);
  if (PAGER.test(name)) return text === '' || text === 'cat';
  // A locale or a zone can also be the path of a file to load.
  return HARMLESS.test(name) && text !== undefined && !/^:?\/|\.\./.test(text);
}
