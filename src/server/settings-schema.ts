// The one description of server.json. `npm run generate` makes its JSON schema and its reference.
import { isIP } from 'node:net';
import * as z from 'zod';
import { lowerCase } from '../engine/config/model-schema.ts';
import { isLoopback } from '../mcp/serving/access.ts';

const SECRET_ALGORITHMS = ['HS256', 'HS384', 'HS512'] as const;
const KEY_ALGORITHMS = 'RS256 RS384 RS512 PS256 PS384 PS512 ES256 ES384 ES512 EdDSA'.split(' ');

const word = z.string().trim().min(1).max(1000);
const words = z.array(word).max(1000);
const header = z.string().regex(/^[\w-]+$/, 'expected the name of a header');
const seconds = z.number().positive().max(604_800);
const count = z.int().min(1).max(1_000_000);
const webUrl = z.url({ protocol: /^https?$/, abort: true });
const variable = z
  .string()
  .regex(/^\$\{\w+\}$/, 'expected a variable, such as "${JWT_SECRET}", and not the secret itself');

function isSafeToFetch(url: string): boolean {
  const { protocol, hostname } = new URL(url);
  return protocol === 'https:' || isLoopback(hostname);
}

function isNetwork(text: string): boolean {
  const [, address = '', bits = 1] = /^([^/]+)(?:\/(\d+))?$/.exec(text) ?? [];
  const family = isIP(address);
  return family > 0 && Number(bits) > 0 && Number(bits) <= (family === 4 ? 32 : 128);
}

function hasNoPassword(url: string): boolean {
  const beforeHost = /\/\/[^/:]*:(?!\$\{\w+\}@).*@/;
  const inQuery = /password=(?!\$\{)/i;
  return !beforeHost.test(url) && !inQuery.test(url);
}

const jwtSchema = z
  .strictObject({
    jwks: webUrl
      .refine(isSafeToFetch, 'expected https, since whoever can change the keys can sign in')
      .optional()
      .describe("The URL of the issuer's public keys."),
    secret: variable
      .optional()
      .describe('In place of `jwks`: the variable with a secret of at least 32 bytes.'),
    issuer: word.describe('What `iss` must be.'),
    audience: word.describe('What `aud` must hold.'),
    algorithms: z
      .array(z.enum([...KEY_ALGORITHMS, ...SECRET_ALGORITHMS]))
      .min(1)
      .optional()
      .describe('Without it, `RS256` and `ES256` for `jwks`, and `HS256` for `secret`.'),
    userClaim: word.default('sub').describe('The claim that names the user.'),
    roleClaims: words
      .default(['roles'])
      .describe('The claims whose values give roles, such as `realm_access.roles` or `scope`.'),
  })
  .refine(({ jwks, secret }) => !jwks !== !secret, 'expected either "jwks" or "secret"')
  .refine(
    ({ secret, algorithms = [] }) => algorithms.every((name) => name.startsWith('HS') === !!secret),
    { path: ['algorithms'], error: 'expected HS… with "secret", and the others with "jwks"' },
  );

const proxySchema = z.strictObject({
  addresses: z
    .array(word.refine(isNetwork, 'expected an address, such as 10.0.0.5 or 10.0.0.0/24'))
    .min(1)
    .describe('Where the proxy connects from, such as `10.0.0.5` or `10.0.0.0/24`.'),
  userHeader: header.default('X-Forwarded-User').describe('The header that names the user.'),
  rolesHeader: header.optional().describe('A header whose values, between commas, give roles.'),
  secret: variable
    .optional()
    .describe('The variable with what the proxy must send as `Belay-Proxy-Secret`.'),
});

const rights = {
  tools: words.default(['*']).describe('[Selectors](reference.md#tools) of the tools.'),
  hosts: words.default([]).describe('SSH hosts, or patterns such as `web-*`.'),
  level: z
    .preprocess(lowerCase, z.enum(['safe', 'low', 'medium', 'high', 'critical']))
    .default('safe')
    .describe('The highest [level](safety.md) that may run or be approved. Without it, `safe`.'),
  machine: z.boolean().default(false).describe("The server's own shell, files and `fetch_url`."),
  models: words.default([]).describe('The [models](models.md) on offer besides the default one.'),
};

const roleSchema = z.strictObject({
  name: word.regex(/^[\w.:-]+$/, 'expected letters, digits and . : _ -'),
  values: words.optional().describe('Without it, the name.'),
  ...rights,
});

const limitsSchema = z.strictObject({
  bodyBytes: z.int().min(1000).max(100e6).default(2e6).describe("The size of a request's body."),
  requestsPerMinute: count
    .default(600)
    .describe('For each user on each instance, and for failed sign-ins from one address.'),
  turns: count.default(5).describe('Turns that run or wait, for each user.'),
  streams: count.default(20).describe('Open streams, for each user on each instance.'),
  silentSeconds: seconds.default(300).describe('Silence after which a turn is closed.'),
  waitingSeconds: seconds.default(1800).describe('The same, while it waits for an answer.'),
  heartbeatSeconds: seconds.default(15).describe('How often a stream gets a comment line.'),
  shutdownSeconds: z
    .number()
    .min(0)
    .max(3600)
    .default(8)
    .describe('How long running turns may go on after SIGTERM.'),
});

const storeSchema = z.strictObject({
  url: word
    .refine(hasNoPassword, 'expected a variable, such as ${DB_PASSWORD}, in place of the password')
    .optional()
    .describe('Such as `postgres://belay:${DB_PASSWORD}@db/belay`. Without it, SQLite.'),
  prefix: z.string().optional().describe('Put before the names of tables. Without it, `belay_`.'),
  schema: word.optional().describe('Made if it is missing.'),
  leaseSeconds: seconds.default(120).describe("How long a dead instance's turns stay locked."),
});

export const serverSettingsSchema = z
  .strictObject({
    $schema: z.string().optional(),
    host: word.default('127.0.0.1').describe('The address to listen on.'),
    port: z.int().min(0).max(65_535).default(7420).describe('With 0, any that is free.'),
    prefix: z
      .string()
      .regex(/^(\/[\w-][\w.-]*)*\/?$/, 'expected a path, such as /api')
      .default('/api')
      .transform((path) => path.replace(/\/$/, ''))
      .describe('The path that all routes lie under.'),
    origin: webUrl
      .transform((url) => new URL(url).origin)
      .optional()
      .describe('Where clients reach the server, if that is through a proxy.'),
    corsOrigins: z
      .array(webUrl.transform((url) => new URL(url).origin))
      .default([])
      .describe('Other origins whose pages may call it, such as `https://app.example.com`.'),
    pages: word.optional().describe('A folder whose files are served at `/`, without sign-in.'),
    folder: word.optional().describe('The workspace. Roles with `machine` need one.'),
    jwt: jwtSchema.optional(),
    proxy: proxySchema.optional(),
    roles: z
      .array(roleSchema)
      .max(1000)
      .default([])
      .describe(
        'Each has a `name`, the claim `values` that give it, and the keys of `defaultRole`.',
      ),
    defaultRole: z.strictObject(rights).prefault({}),
    requireRole: z.boolean().default(false).describe('Refuse users who have none of `roles`.'),
    limits: limitsSchema.prefault({}),
    store: storeSchema.prefault({}),
  })
  .superRefine(({ host, jwt, proxy, roles, defaultRole, folder, store }, context) => {
    const mistake = (key: string, message: string): void =>
      context.addIssue({ code: 'custom', path: [key], message });
    if (jwt && proxy) mistake('proxy', 'expected either "jwt" or "proxy"');
    if (!jwt && !proxy && !isLoopback(host)) {
      mistake('host', 'other machines can reach it, so it needs "jwt" or "proxy"');
    }
    const hasMachine = [defaultRole, ...roles].some(({ machine }) => machine);
    if (hasMachine && !folder) {
      mistake('folder', 'a role has "machine", and so needs a folder to work in');
    }
    if (hasMachine && proxy && !proxy.secret) {
      mistake('proxy', 'a command of a role with "machine" could pose as it, so it needs "secret"');
    }
    if (!store.url && (store.prefix ?? store.schema) !== undefined) {
      mistake('store', '"prefix" and "schema" are for a database server, and so need "url"');
    }
    if (new Set(['default', ...roles.map(({ name }) => name)]).size <= roles.length) {
      mistake('roles', 'expected names that differ from each other, and from "default"');
    }
  });

export type ServerSettings = z.output<typeof serverSettingsSchema>;
export type JwtSettings = z.output<typeof jwtSchema>;
export type ProxySettings = z.output<typeof proxySchema>;
