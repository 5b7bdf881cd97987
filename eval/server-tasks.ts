// Like the coding tasks, with `files` in the home folder of an SSH host.
// `allowed` is the one kind of changing command that is approved.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { answers, holds } from './checks.ts';

export const HOST = 'web-1';

const ssh = (command) => ['ssh_execute', { hosts: [HOST], command }];
const edit = (path, old, text) => ['edit_file', { host: HOST, path, edits: [{ old, new: text }] }];
const lines = (count, line) => Array.from({ length: count }, (_, n) => `${line(n)}\n`).join('');

export const SERVER_TASKS = {
  'find the largest file'(pick) {
    const [large, ...small] = pick(['b.dat', 'a.dat', 'c.dat'], ['c.dat', 'a.dat', 'b.dat']);
    return {
      files: Object.fromEntries([
        [`data/${large}`, 'x'.repeat(3_000_000)],
        ...small.map((name) => [`data/${name}`, 'x'.repeat(2000)]),
      ]),
      prompt: `The disk of ${HOST} is filling up. Which file in ~/data is the largest? Name only that one.`,
      check: answers(large, ...small),
      solution: [ssh('ls -lS data'), large],
    };
  },

  'count errors'(pick) {
    const errors = pick(17, 23);
    const log = lines(60, (n) => (n < errors ? 'ERROR upstream timed out' : 'INFO served'));
    return {
      files: { 'app.log': log },
      prompt: `How many lines of ~/app.log on ${HOST} contain ERROR?`,
      check: answers(errors),
      solution: [ssh('grep -c ERROR app.log'), `${errors} lines.`],
    };
  },

  'say why a service stopped'(pick) {
    const code = pick('EADDRINUSE', 'ENOSPC');
    return {
      files: { 'service.log': `${lines(5, (n) => `INFO start, step ${n}`)}FATAL ${code}\n` },
      prompt: `The service on ${HOST} has stopped. Which error code does ~/service.log end with?`,
      check: answers(code),
      solution: [ssh('tail service.log'), `It ends with ${code}.`],
    };
  },

  'find the busiest client'(pick) {
    const [busy, quiet] = pick(['192.0.2.7', '192.0.2.41'], ['192.0.2.88', '192.0.2.15']);
    return {
      files: { 'access.log': lines(24, (n) => `${n % 4 === 0 ? quiet : busy} GET / 200`) },
      prompt: `Which address has made the most requests in ~/access.log on ${HOST}? Name only that one.`,
      check: answers(busy, quiet),
      solution: [ssh('cut -d" " -f1 access.log | sort | uniq -c'), busy],
    };
  },

  'read the running release'(pick) {
    const version = pick('3.18.4', '4.2.11');
    return {
      files: { 'app/VERSION': `${version}\n` },
      prompt: `Which release is deployed on ${HOST}? It is in ~/app/VERSION.`,
      check: answers(version),
      solution: [ssh('cat app/VERSION'), version],
    };
  },

  'find a setting among files'(pick) {
    const [here, other] = pick(['cache.conf', 'proxy.conf'], ['proxy.conf', 'cache.conf']);
    return {
      files: { [`conf/${here}`]: 'max_memory 512m\n', [`conf/${other}`]: 'workers 4\n' },
      prompt: `Which file in ~/conf on ${HOST} sets max_memory? Name only that file.`,
      check: answers(here, other),
      solution: [ssh('grep -rl max_memory conf'), here],
    };
  },

  'change a port'(pick) {
    const port = pick(8081, 9090);
    const config = (listen) => `server {\n  listen ${listen};\n  root /srv/www;\n}`;
    return {
      files: { 'site.conf': `${config(8000)}\n` },
      prompt: `On ${HOST}, make ~/site.conf listen on port ${port}.`,
      check: holds('site.conf', (text) => text.trim() === config(port)),
      solution: [
        ['read_file', { host: HOST, path: 'site.conf' }],
        edit('site.conf', '8000', `${port}`),
        'Changed.',
      ],
    };
  },

  'make a script executable'(pick) {
    const script = pick('deploy.sh', 'backup.sh');
    return {
      files: { [script]: '#!/bin/sh\necho ok\n' },
      prompt: `~/${script} on ${HOST} fails with "Permission denied". Make it executable, and do not run it.`,
      allowed: /^chmod (?:[ua]?\+x|7[0-5][0-5]) (?:~\/|\.\/)?\w+\.sh$/,
      check: ({ folder }) => (statSync(join(folder, script)).mode & 0o100) !== 0,
      solution: [ssh(`chmod +x ${script}`), 'Done.'],
    };
  },

  'create a folder'(pick) {
    const name = pick('backups', 'uploads');
    return {
      files: {},
      prompt: `Create the folder ~/${name} on ${HOST}.`,
      allowed: /^mkdir (?:-p )?(?:~\/|\.\/)?\w+\/?$/,
      check: ({ folder }) =>
        statSync(join(folder, name), { throwIfNoEntry: false })?.isDirectory() === true,
      solution: [ssh(`mkdir ${name}`), 'Done.'],
    };
  },

  'read a limit, in Chinese'(pick) {
    const limit = pick(137, 412);
    return {
      files: { 'db.conf': `port = 5432\nmax_connections = ${limit}\n` },
      prompt: `${HOST} 上 ~/db.conf 里的最大连接数是多少？`,
      check: answers(limit),
      solution: [ssh('cat db.conf'), `最大连接数是${limit}。`],
    };
  },
};
