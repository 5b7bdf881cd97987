// The processes that are measured: `belay serve`, and a bare relay to set beside it.
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { SignJWT } from 'jose';
import { MODEL } from '../test/rigs/scripted-model.ts';
import { scratchFolder } from './measure.ts';
import { SPEC } from './team-services.ts';

const SECRET = randomUUID();
const JWT = { issuer: 'https://id.example.com', audience: 'belay' };

const METER = `process.on('message', () => {
  const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
  process.send({ cpuMs: (userCPUTime + systemCPUTime) / 1000, peakMb: maxRSS / 1024 });
}).channel.unref();`;

const RELAY = `const http = require('node:http');
const server = http.createServer((request, response) => {
  const pass = (reply) => reply.pipe(response);
  request.pipe(http.request(process.argv[1] + request.url, { method: 'POST' }, pass));
});
server.listen(0, '127.0.0.1', () => console.log('Listening at http://127.0.0.1:' + server.address().port));`;

export function tokenOf(sub) {
  const token = new SignJWT({ sub, iss: JWT.issuer, aud: JWT.audience }).setExpirationTime('1h');
  return token.setProtectedHeader({ alg: 'HS256' }).sign(Buffer.from(SECRET));
}

async function start(args, env) {
  const meter = `--import=data:text/javascript,${encodeURIComponent(METER)}`;
  const stdio = ['ignore', 'pipe', 'inherit', 'ipc'];
  const child = spawn(process.execPath, [meter, ...args], { env, stdio });
  const closed = once(child, 'close');
  const end = () => child.kill('SIGKILL');
  process.on('exit', end);
  child.on('close', () => process.off('exit', end));
  const [line] = await Promise.race([once(child.stdout, 'data'), closed]);
  const url = /^Listening at (\S+)/.exec(line)?.[1];
  if (!url) throw new Error(`It did not start: ${line}`);
  return {
    url,
    get isKilled() {
      return child.killed;
    },
    async usage() {
      child.send('usage');
      return (await once(child, 'message'))[0];
    },
    async kill(signal) {
      child.kill(signal);
      await closed;
    },
  };
}

export const startBareRelay = (target) => start(['--eval', RELAY, target]);

/** `settings` are those of server.json. It takes the tokens of `tokenOf`. */
export function startInstance(env, settings, nodeFlags) {
  const jwt = { ...JWT, secret: '${JWT_SECRET}' };
  writeFileSync(join(env.BELAY_HOME, 'server.json'), JSON.stringify({ port: 0, jwt, ...settings }));
  return start([...nodeFlags, 'dist/cli.js', 'serve'], { ...env, JWT_SECRET: SECRET });
}

/** Two that share a home. All limits but the lease are the default ones. */
export async function startInstances({ postgres, services, leaseSeconds, nodeFlags }) {
  const home = scratchFolder();
  const write = (name, value) => writeFileSync(join(home, name), JSON.stringify(value));
  write('jobs.json', SPEC);
  write('config.json', { openapi: [{ name: 'jobs', spec: 'jobs.json', baseUrl: services.url }] });
  const settings = {
    defaultRole: { level: 'medium' },
    store: { url: '${STORE_URL}', leaseSeconds },
  };
  const env = {
    HOME: home,
    BELAY_HOME: home,
    BELAY_BASE_URL: `${services.url}/v1`,
    BELAY_MODEL: MODEL,
    STORE_URL: postgres.url,
  };
  const serve = () => startInstance(env, settings, nodeFlags);
  return [await serve(), await serve()];
}
