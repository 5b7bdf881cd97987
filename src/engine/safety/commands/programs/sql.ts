// SQL that is given to a database client. Only a plain query is safe.
import type { Call } from '../call.ts';
import type { Effect } from '../effects.ts';
import { list } from '../rule.ts';
import { known, type Value } from '../shell/values.ts';

const QUERY = /^(select|show|explain|describe|desc|with)\b/;
const CHANGES =
  /\b(insert|update|delete|merge|into|lock|share|create|alter|drop|truncate|grant|execute|call|copy|analy[sz]e|nextval|procedure)\b|:=/;
const SECRETS =
  /passw|secret|token|credential|api_?key|authentication|_hash|\\deu|fsdir|zipfile|pg_(shadow|authid|user_mapping|subscription|hba)|conninfo|mysql\W+(user|global_priv|servers|slave_)|\*\s+from\s+\W?(users?|accounts?)\b/;
/** The client's own commands that only describe. */
const DESCRIBES =
  /^(\\(l|d[a-zA-Z]{0,2}|conninfo)\+?( [\w.*]+)?|\.(tables|schema|indexes|databases)( \w+)?|status|pragma (table_info|index_list|foreign_key_list)\(\w+\)|pragma (integrity_check|journal_mode|user_version));?$/;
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

export function rateSql(call: Call, scripts: Value[]): void {
  const { stdin } = call.place;
  if (scripts.length === 0) call.does('changes-state');
  for (const script of scripts.length === 0 && stdin ? [stdin] : scripts) {
    if (known(script) === undefined) call.does('unknown-word');
    call.does(
      effectOf(
        script.text
          .replace(/\\G\s*(;|$)/g, ';')
          .trim()
          .toLowerCase(),
      ),
    );
  }
}

function effectOf(sql: string): Effect {
  if (DESCRIBES.test(sql) && !sql.startsWith('\\deu')) return 'only-reads';
  if (/\bdrop\W+(database|schema|table)\b|\btruncate\s+["`\w]/.test(sql)) return 'drops-data';
  if (/(^|;)\s*(delete|drop)\b|\bdelete\s+from\b|\bdrop\s+(column|partition)\b/.test(sql))
    return 'deletes';
  if (/\\!|^\s*(system|\.shell|\.system)\b/m.test(sql)) return 'hides-code';
  if (SECRETS.test(sql)) return 'reads-secrets';
  // Dialects end a string or a comment in different places, so what is quoted counts as code too.
  if (/\\|\/\*|--|#/.test(sql)) return 'changes-state';
  const statements = sql
    .split(';')
    .map((each) => each.trim())
    .filter(Boolean);
  return statements.every(isQuery) ? 'only-reads' : 'changes-state';
}

function isQuery(statement: string): boolean {
  const body = statement.replace(/^show create\b/, 'show');
  // What stands in front of each bracket, back to the nearest operator or space.
  const callees = body
    .split('(')
    .slice(0, -1)
    .map((text) =>
      text
        .trimEnd()
        .split(/[\s,=<>+*/|-]/)
        .at(-1),
    );
  return (
    QUERY.test(body) &&
    !CHANGES.test(body) &&
    !DOTTED_CALL.test(body) &&
    callees.every((name) => !name || CALLABLE.includes(name))
  );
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
