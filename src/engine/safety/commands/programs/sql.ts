// SQL that is given to a database client. Only a plain query is safe.
import { anyOf } from '../../../regexps.ts';
import { list } from '../../list.ts';
import type { Call } from '../call.ts';
import type { Effect } from '../effects.ts';
import { known, type Value } from '../shell/values.ts';

/** The client's own commands that only describe. */
const DESCRIBES = anyOf([
  // psql. `\deu` shows the passwords of foreign servers.
  /^\\(l|d(?!eu)[a-z]{0,2}|conninfo)\+?( [\w.*]+)?;?$/,
  // mysql
  /^status;?$/,
  // sqlite3
  /^\.(tables|schema|indexes|databases)( \w+)?;?$/,
  /^pragma (table_info|index_list|foreign_key_list)\(\w+\);?$/,
  /^pragma (integrity_check|journal_mode|user_version);?$/,
]);
const DROPS = /\bdrop\W+(database|schema|table)\b|\btruncate\s+["`\w]/;
const DELETES = /(^|;)\s*(delete|drop)\b|\bdelete\s+from\b|\bdrop\s+(column|partition)\b/;
/** It looks back for the start of the line, as to try from each of many blank lines is slow. */
const RUNS_SHELL = /\\!|(?=(system|\.shell|\.system)\b)(?<=^\s*)/m;
const SECRETS = anyOf([
  /passw|secret|token|credential|api_?key|authentication|_hash/,
  /\*\s+from\s+\W?(users?|accounts?)\b/,
  /pg_(shadow|authid|user_mapping|subscription|hba)|conninfo|\\deu/,
  /mysql\W+(user|global_priv|servers|slave_)/,
  // To sqlite3, these tables are the machine's files.
  /fsdir|zipfile/,
]);
const ESCAPE_OR_COMMENT = /\\|\/\*|--|#/;

const QUERY = /^(select|show|explain|describe|desc|with)\b/;
const CHANGES = anyOf([
  /\b(insert|update|delete|merge|into|copy|lock|share|nextval)\b|:=/,
  /\b(create|alter|drop|truncate|grant)\b/,
  /\b(execute|call|procedure|analy[sz]e)\b/,
]);
/** PostgreSQL also calls `f(x)` when it is written as `(x).f` or `x.f`. */
const DOTTED_CALL = /\)\s*\.|(?<!(from|join)\s{1,9}pg_catalog)\.\s*(u&|"?(pg_|lo_))/;
/** What may come before a bracket: keywords, and functions that change nothing. */
const CALLABLE =
  list(`select from where and or not in exists as on using join by over filter any all
  when then else having union distinct count sum avg min max round floor ceil abs coalesce nullif
  cast extract length lower upper left right substr substring concat now age date date_trunc
  date_format version database current_database current_setting row_number string_agg group_concat
  pg_size_pretty pg_database_size pg_relation_size pg_total_relation_size pg_table_size
  pg_indexes_size pg_is_in_recovery pg_blocking_pids pg_postmaster_start_time
  pg_last_xact_replay_timestamp pg_current_wal_lsn pg_wal_lsn_diff`);

function rateSql(call: Call, scripts: Value[]): void {
  const { stdin } = call.place;
  if (scripts.length === 0) call.does('changes-state');
  for (const script of scripts.length === 0 && stdin ? [stdin] : scripts) {
    if (known(script) === undefined) call.does('unknown-word');
    // To mysql, `\G` ends a statement.
    const sql = script.text.replace(/\\G\s*(;|$)/g, ';');
    call.does(effectOf(sql.trim().toLowerCase()));
  }
}

function effectOf(sql: string): Effect {
  if (DESCRIBES.test(sql)) return 'only-reads';
  if (DROPS.test(sql)) return 'drops-data';
  if (DELETES.test(sql)) return 'deletes';
  if (RUNS_SHELL.test(sql)) return 'hides-code';
  if (SECRETS.test(sql)) return 'reads-secrets';
  // Dialects end a string or a comment in different places, so what is quoted counts as code too.
  if (ESCAPE_OR_COMMENT.test(sql)) return 'changes-state';
  const statements = sql
    .split(';')
    .map((each) => each.trim())
    .filter(Boolean);
  return statements.every(isQuery) ? 'only-reads' : 'changes-state';
}

function isQuery(statement: string): boolean {
  const body = statement.replace(/^show create\b/, 'show');
  const callees = body.split('(').slice(0, -1).map(lastWord);
  return (
    QUERY.test(body) &&
    !CHANGES.test(body) &&
    !DOTTED_CALL.test(body) &&
    callees.every((name) => !name || CALLABLE.includes(name))
  );
}

/** Back to the nearest operator or space. */
function lastWord(text: string): string | undefined {
  const words = text.trimEnd().split(/[\s,=<>+*/|-]/);
  return words.at(-1);
}

/** For a client whose `-h` names the host, and whose `flags` give it statements. */
export function sqlClient(flags: string): (call: Call) => void {
  return (call) => {
    rateHost(call);
    // A database's name can also be a whole address.
    const databases = [...call.operands, ...call.values('-d --dbname')];
    if (databases.some((name) => !/^[\w-]+$/.test(known(name) ?? ''))) call.does('connects');
    if (!call.has('-l --list') || call.has(flags)) rateSql(call, call.values(flags));
  };
}

export function rateHost(call: Call): void {
  const isHere = (host: Value): boolean => /^(localhost|127\.0\.0\.1|::1)$/.test(host.text);
  if (!call.values('-h --host').every(isHere)) call.does('connects');
}

export function mongo(call: Call): void {
  if (call.mentions(/\.drop(Database)?\(/)) call.does('drops-data');
  if (call.mentions(/\.(delete(One|Many)|remove)\(/)) call.does('deletes');
}

/** Without a command, it takes them from its input. */
export function redis(call: Call): void {
  rateHost(call);
  if (/\bflush(all|db)\b/i.test(call.place.stdin?.text ?? '')) call.does('drops-data');
}

export function sqlite(call: Call): void {
  const [file, ...scripts] = call.operands;
  if (file) call.use('read', file);
  if (file?.many || file?.text.startsWith('file:')) call.does('unknown-word');
  rateSql(call, scripts);
}
