import { mongo, rateHost, redis, sqlClient, sqlite } from '../programs/sql.ts';
import type { Rules } from '../rule.ts';

const LOGIN = '-h= -P= -u= -p? -S= --host= --port= --user= --password? --socket=';

const REDIS: Rules = {
  'ping info dbsize role time lastsave type ttl pttl exists strlen llen hlen scard zcard xlen scan':
    {},
  'slowlog client cluster memory latency': {
    anyCase: true,
    subcommands: {
      'get len list info nodes slots usage stats doctor latest': {},
      '*': 'controls-services',
    },
  },
  config: {
    anyCase: true,
    subcommands: {
      get: { words: [[/pass|auth|^(?!maxmemory).*[*?[]/i, 'reads-secrets']] },
      '*': 'controls-services',
    },
  },
  'flushall flushdb': 'drops-data',
  'del unlink': 'deletes',
  'shutdown replicaof slaveof debug': 'controls-services',
  '*': 'changes-state',
};

export const DATABASES: Rules = {
  'mysql mariadb': {
    about: '--version --help -V',
    flags: `${LOGIN} -e= -D= -N -B -s -t -E -v --execute= --database= --batch --table --vertical
      --skip-column-names`,
    check: sqlClient('-e --execute'),
  },
  psql: {
    about: '--version --help -V',
    flags: `-h= -p= -U= -d= -c= -F= -l -t -A -x -X -q -w --host= --port= --username= --dbname=
      --command= --list --csv --tuples-only --no-align`,
    when: { '-f= --file=': 'runs-code' },
    check: sqlClient('-c --command'),
  },
  sqlite3: {
    flags: '-readonly -header -column -json -csv -line -box -table',
    wholeFlags: true,
    check: sqlite,
  },
  'mysqladmin mariadb-admin': {
    flags: LOGIN,
    words: [
      [/^drop$/i, 'drops-data'],
      [/^(?!(ping|status|extended-status|processlist|variables|version)$)/, 'controls-services'],
    ],
    check: rateHost,
  },
  pg_isready: { flags: '-h= -p= -U= -q -t=', check: rateHost },
  pg_lsclusters: 'only-reads',
  'redis-cli valkey-cli': {
    does: 'changes-state',
    about: '--version --help -v',
    flags: '-h= -p= -n= -a= --raw --no-auth-warning',
    modes: {
      '--scan --bigkeys --memkeys': { flags: '-p= -n= --pattern=', operands: ['changes-state'] },
    },
    check: redis,
    anyCase: true,
    subcommands: REDIS,
  },
  'mongo mongosh': { does: 'runs-code', check: mongo },
  'mysqldump pg_dump pg_dumpall mongodump': 'reads-secrets',
  'createdb vacuumdb': 'changes-state',
  'createuser dropuser': 'changes-access',
  'pg_restore mongorestore': { does: 'changes-state', when: { '-c --clean --drop': 'deletes' } },
  'dropdb pg_dropcluster pg_resetwal': 'drops-data',
  'pg_ctl pg_ctlcluster postgres mysqld mongod redis-server': 'controls-services',
  rabbitmqctl: {
    subcommands: {
      'status cluster_status list_queues list_connections list_consumers': { flags: '-p= -q' },
      'reset force_reset': 'drops-data',
      '*': 'controls-services',
    },
  },
};
