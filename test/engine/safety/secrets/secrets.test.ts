import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { MaskedText } from '../../../../src/engine/safety/secrets/masked-text.ts';
import { holdsMask } from '../../../../src/engine/safety/secrets/masks.ts';
import { Secrets } from '../../../../src/engine/safety/secrets/secrets.ts';
import * as samples from './samples.ts';

const { bodyLines, HEX, PASSWORD_PLACES, privateKey, random, TOKEN_PLACES, TOKENS } = samples;
const secrets = new Secrets('salt');
const fill = (place, value) => place.replaceAll('§', () => value);

function expectMasked(place, value) {
  expect(secrets.mask(fill(place, value))).toBe(fill(place, secrets.maskOf(value)));
}

describe('the secret is masked, and nothing around it', () => {
  test.each(Object.entries(TOKENS))('%s', (_, token) => {
    for (const place of ['§', 'use § now', '"a\\n§"', '用§登录', 'x=%20§&y', '\x1b[31m§\x1b[0m']) {
      expectMasked(place, token);
    }
  });

  test.each(PASSWORD_PLACES)('%s', (place) => {
    for (const password of ['hunter22', 'Tr0ub4dor!3', 'P@ssw0rd#1', '123456', 'swordfish']) {
      expectMasked(place, password);
      expectMasked(`${place}\n`.replaceAll('\n', '\r\n'), password);
    }
  });

  test.each(samples.LOOSE_PLACES)('%s, unless it is a plain word', (place) => {
    for (const password of ['hunter22', 'P@ssw0rd#1', '123456']) expectMasked(place, password);
    expect(secrets.find(fill(place, 'expired'))).toEqual([]);
  });

  test.each(TOKEN_PLACES)('%s', (place) => {
    expectMasked(place, random(32, HEX));
    expectMasked(place, random(40));
  });

  test.each([
    ['password: "§"', 'correct horse battery'],
    ['"password": "§"', 'a\\"b\\\\c1'],
    ["password: '§'", "it''s-me"],
    ['DB_PASSWORD=§', 'a;b&c,d(e)9'],
    ['DB_PASSWORD=§', '$3cr3t!x'],
    ['DB_PASSWORD=§', '(k9]x2{Lq'],
    ['DB_PASSWORD=§', 'my_secret_password'],
    ['POSTGRES_PASSWORD: §', 'mysecretpassword'],
    ['SECRET_KEY = "§"', 'django-insecure-9$(k2!x@7=b#m4&q)z+1w^e5r*t8y'],
    ['AUTH_TOKEN=§', 'letmeinplease'],
    ['password: §', 'Summer.2024'],
    ['password: §', '密码123456'],
    ['USER=app PASS=§', 'hunter22'],
    ['DB_PASSWORD=§', 'Ab3"xyz9Q'],
    ['password: §', "Ab3'xyz9Q"],
    ['password = """§"""', 'hunter22'],
    ["password = '''§'''", 'hunter22'],
    ["export DB_PASSWORD=$'§'", 'hunter22'],
    ['{"Authorization":["Bearer §"]}', random(20)],
    ['curl -s \\\n  -u admin:§ \\\n  localhost', 'hunter22'],
    ['mysql -h db \\\r\n\t-p§', 'hunter22'],
    ['curl "localhost/?a=1&b=2" -u admin:§', 'hunter22'],
    ['mysql -e "select 1;" -p§', 'hunter22'],
    ["mysql -p'§' -e 'select 1'", 'my own 1x'],
    ['sshpass -p "§" ssh "web"', "it's9here"],
    ["curl -u 'admin:§' 'localhost'", 'open sesame9'],
    ['run("mysql -p§ app", "b")', 'hunter22'],
    ['a\\u003d§', TOKENS.github],
    ['a%3d§', TOKENS.github],
    ['\x1b[01;31m\x1b[K§', TOKENS.github],
    ['GET /in?next=%2Fa%3Fuser%3Dli%26password%3D§%26page%3D2 HTTP/1.1', 'P%40ssw0rd'],
    ['next=%2Fa%3faccess_token%3d§&b=1', random(32)],
    ['> Cookie: §', `theme=dark; sid=${random(26)}`],
  ])('%s with %s', expectMasked);

  test.each(samples.LISTS)('each item of %j', (list) => {
    const isOfPasswords = list.startsWith('passwords');
    const valueAt = (at) => (isOfPasswords ? `hunter2,${at}x` : random(32, HEX, at));
    const filled = (by, text) => text.replaceAll('§', (_, at) => by(valueAt(at)));
    for (const text of [list, list.replaceAll('\n', '\r\n')]) {
      const masked = filled((value) => secrets.maskOf(value), text);
      expect(secrets.mask(filled(String, text))).toBe(masked);
      expect(secrets.mask(masked)).toBe(masked);
    }
  });

  test('a long value, to its end', () => expectMasked('"token": "§"', random(6000)));

  test('a value that holds another, in words about their file', () => {
    const file = new MaskedText('password=hunter22\nsecret=hunter22-and-9more\n', secrets);
    expect(file.conceal('Bad: hunter22-and-9more')).toBe(
      `Bad: ${secrets.maskOf('hunter22-and-9more')}`,
    );
  });

  test('each of several on one command line', () => {
    const line = `curl -H 'X-Api-Key: ${random(32)}' -u a:hunter22 localhost`;
    expect(secrets.mask(line)).not.toMatch(new RegExp(`${random(32)}|hunter22`));
  });

  test('no random password gets through an env file or a JSON file', () => {
    const alphabet = 'abcdefghijkmnopqrstuvwxyzABCDEFGHJKLMNPQRSTUVWXYZ0123456789!@#$%^&*()-_=+/.';
    for (let seed = 0; seed < 2000; seed++) {
      const password = random(20, alphabet, seed);
      for (const place of ['DB_PASSWORD=§', '{"password": "§"}']) {
        expect(secrets.mask(fill(place, password))).not.toContain(password.slice(8, 16));
      }
    }
  });
});

describe('private keys', () => {
  const lines = (key, change) => key.trimEnd().split('\n').map(change).join('\n');
  const views = {
    whole: (key) => key,
    crlf: (key) => key.replaceAll('\n', '\r\n'),
    head: (key) => key.split('\n').slice(0, 3).join('\n'),
    'head -c': (key) => key.slice(0, 70),
    tail: (key) => key.split('\n').slice(-3).join('\n'),
    middle: (key) => key.split('\n').slice(1, -2).join('\n'),
    grep: (key) => lines(key, (line, index) => `keys/a.pem:${index + 1}:${line}`),
    'grep -A': (key) => lines(key, (line, index) => `keys/a.pem-${index + 1}-${line}`),
    'cat -n': (key) => lines(key, (line, index) => `     ${index + 1}\t${line}`),
    added: (key) => lines(key, (line) => `+${line}`),
    removed: (key) => lines(key, (line) => `-${line}`),
    yaml: (key) => `key: |\n${lines(key, (line) => `    ${line}`)}`,
    json: (key) => JSON.stringify({ private_key: key }),
    'json, slashes escaped': (key) => JSON.stringify({ key }).replaceAll('/', '\\/'),
    'json twice': (key) => JSON.stringify(JSON.stringify({ key })),
    java: (key) => lines(key, (line) => `    "${line}\\n" +`),
    echoed: (key) => key.replaceAll('\n', ' '),
  };
  const keys = [
    privateKey(),
    privateKey('OPENSSH PRIVATE KEY', 399, 70),
    privateKey('ENCRYPTED PRIVATE KEY', 1302),
    privateKey('PGP PRIVATE KEY BLOCK', 700, 76),
  ];

  test.each(Object.keys(views))('no line shows in: %s', (name) => {
    for (const key of name === 'middle' ? keys.slice(0, 3) : keys) {
      const shown = views[name](key);
      const masked = secrets.mask(shown);
      for (const line of bodyLines(key)) {
        expect(masked.replaceAll('\\/', '/')).not.toContain(line.slice(0, 12));
      }
      expect(masked.split('\n')).toHaveLength(shown.split('\n').length);
      expect(secrets.mask(masked)).toBe(masked);
    }
  });

  test.each([
    ['rsa', { modulusLength: 1024 }, 'pkcs1'],
    ['rsa', { modulusLength: 1024 }, 'pkcs8'],
    ['ec', { namedCurve: 'P-256' }, 'sec1'],
    ['ec', { namedCurve: 'P-256' }, 'pkcs8'],
    ['ed25519', {}, 'pkcs8'],
  ])('a real %s key is known without its markers, and in base64', (...kind) => {
    const key = samples.realKey(...kind);
    expectMasked('signer: "§"', bodyLines(key).join(''));
    expectMasked('tls.pem: §', btoa(key));
  });

  test('a certificate in XML, which has no markers, stays readable', () => {
    const lines = bodyLines(privateKey('CERTIFICATE')).join('\n').replace(/^.{8}/, 'MIIEdDCC');
    expect(secrets.find(`<X509Certificate>${lines}</X509Certificate>`)).toEqual([]);
  });

  test('a certificate beside a key stays readable', () => {
    const certificate = privateKey('CERTIFICATE');
    const masked = secrets.mask(certificate + privateKey() + certificate);
    expect(masked).toBe(certificate + secrets.mask(privateKey()) + certificate);
  });
});

describe('what is no secret is left alone', () => {
  test.each([
    'password = getPassword()',
    'const password = input;',
    '    password = raw',
    'self.password = other',
    'connect(user=user, password=given)',
    'password: hashed,',
    'password: req.body.password',
    '  password: dbPassword',
    'token: string',
    'password?: string;',
    'password: string | undefined',
    'password: Optional[str] = None',
    '  password: SecretStr',
    'secret: Uint8Array',
    'if (password === "") return',
    'password => password.length',
    'log("password: " + password + "!")',
    'type = hidden ? "password" : "text"',
    'DB_PASSWORD=${DB_PASSWORD}',
    'DB_PASSWORD=$PW2',
    'DB_PASSWORD=$(cat /run/secrets/db1)',
    'DB_PASSWORD=\nPORT=5432',
    'password: "{{ vault_db_password }}"',
    'password: ${{ secrets.DB_2 }}',
    'password: !vault |',
    'API_KEY=<your key>',
    'API_KEY=your-api-key-here',
    `API_KEY=sk-${'x'.repeat(32)}`,
    `GITHUB_TOKEN=ghp_${'X'.repeat(36)}`,
    'password: "********"',
    'password: "Enter your password"',
    'password: "请输入密码"',
    '密码：至少八位',
    'PASSWORD = "auth.password"',
    'PASSWORD_FILE=/run/secrets/db',
    'secrets:\n  - db_password\n  - tls_key_2024\n  - source: site',
    'passwords = [first1, second2]',
    'tokens: ["identifier", "punctuation.definition.string"]',
    'next=%2Freset%3Fpassword%3D%26token%3Dnone',
    'PWD=/home/dev/项目',
    'password_min_length: 12',
    'max_tokens: 100',
    'PasswordAuthentication no',
    'passwd:         files systemd',
    '/etc/passwd:root:x:0:0',
    'Failed password for root from 10.0.0.1 port 22',
    'Access denied (using password: YES)',
    '--- PASS: TestLogin2 (0.00s)',
    'pass: 128',
    'PASS=128 FAIL=0',
    'run("mysql -p" + password + " app")',
    'mysql app\nmkdir -pv out1',
    'mysql app && mkdir -pv out1',
    'proxy_pass http://app:8080;',
    'fastcgi_pass unix:/run/php/php8.2-fpm.sock;',
    'proxy_pass backend1;',
    '#define aes128_set_encrypt_key nettle_aes128_set_encrypt_key',
    'NULL_PASSWORD = 1<<8,',
    'OID_CLIENT_AUTH = ExtendedKeyUsageOID.CLIENT_AUTH',
    "user_pass = '%s:%s' % pair",
    'PW0= IHN1cHByZXNz',
    'dev ALL=(ALL) NOPASSWD:/usr/bin/whoami,/bin/ls',
    'docker run --name mysql -p3306:3306 mysql',
    'setPassword(password: string): void',
    'return{publicKey:r,secretKey:t}},r.box=function(){',
    'ACCESS_TOKEN: "AccessToken",',
    'validates the authorization token response.',
    "{ token: 'keyword.operator' }",
    "credentials: 'same-origin'",
    'Authorization: `Bearer ${token}`',
    'Authorization: Bearer YOUR_TOKEN',
    'postgres://app:${PW}@db/app',
    'postgres://user:password@localhost/app',
    'ssh://git@example.com:22/team/app.git',
    'http://localhost:3000/@scope/name',
    'mysql -u root -p app',
    'docker login --password-stdin hub',
    '.sk-fading-circle-spinner-large {}',
    `task-${random(32, HEX)}`,
    `commit ${random(40, HEX)}`,
    random(64, HEX),
    `key: ${crypto.randomUUID()}`,
    `"integrity": "sha384-${random(64)}"`,
    `  integrity sha384-${random(64)}`,
    `example.com/auth/token v1.2.0 h1:${random(43)}=`,
    '"js-tokens": "^4.0.0", "@octokit/auth-token": "5.1.2", "generate-password": "~1.7.1"',
    `ssh-ed25519 AAAAC3NzaC1lZDI1NTE5${random(48)} dev`,
    'if (pem.startsWith("-----BEGIN PRIVATE KEY-----"))\n  return\nparseKey(pem)',
  ])('%s', (text) => expect(secrets.mask(text)).toBe(text));

  test('a lock file', () => {
    const lock = readFileSync('package-lock.json', 'utf8');
    expect(secrets.find(lock)).toEqual([]);
  });
});

describe('masks', () => {
  test('outlive a restart, and differ between installations', () => {
    const masked = secrets.mask(TOKENS.github);
    expect(masked).toMatch(/^\[secret:[0-9a-f]{8}\]$/);
    expect(new Secrets('salt').mask(TOKENS.github)).toBe(masked);
    expect(new Secrets('other').mask(TOKENS.github)).not.toBe(masked);
    expect([masked, masked, '[secret:]'].map(holdsMask)).toEqual([true, true, false]);
  });

  test('a held value is masked in any place and spelling, but a stand-in key is not', () => {
    const own = new Secrets('salt');
    for (const value of ['open "sesame"/1\n', 'ollama', 'EMPTY', '']) own.hold(value);
    const text = 'xopen "sesame"/1x open \\"sesame\\"/1 open%20%22sesame%22%2F1 ollama EMPTY';
    expect(own.mask(text).replaceAll(/\[secret:\w+\]/g, '§')).toBe('x§x § § ollama EMPTY');
  });

  test('a held value that is part of a mask does not break the mask', () => {
    const own = new Secrets('salt');
    const masked = own.mask(TOKENS.github);
    own.hold(masked.slice(8, 16));
    expect(own.mask(masked)).toBe(masked);
  });

  test('a mask is not taken for a user and a password', () => {
    const masked = `curl -u ${secrets.maskOf('app')}`;
    expect(secrets.mask(masked)).toBe(masked);
    expect(secrets.mask(`${masked}:hunter22`)).toBe(masked + secrets.maskOf(':hunter22'));
  });

  test('masking twice changes nothing more, and every line break stays', async () => {
    const places = [...PASSWORD_PLACES, ...TOKEN_PLACES, ...samples.LISTS];
    const values = ['hunter22', 'swordfish', random(40), ...Object.values(TOKENS).slice(0, 5)];
    const filled = fc.tuple(fc.constantFrom(...places), fc.constantFrom(...values));
    const piece = fc.oneof(
      filled.map(([place, value]) => fill(place, value)),
      fc.constantFrom(...privateKey().split('\n').slice(-4), privateKey()),
      fc.string(),
    );
    const text = fc.array(fc.tuple(piece, fc.constantFrom('\n', '\r\n', ' ')));
    const breaks = (each) => each.replace(/[^\r\n]/g, '');
    const property = fc.property(text, (pieces) => {
      const raw = pieces.flat().join('');
      const masked = secrets.mask(raw);
      expect(secrets.mask(masked)).toBe(masked);
      expect(breaks(masked)).toBe(breaks(raw));
    });
    await fc.assert(property, { numRuns: 2000 });
  });
});

test('a quote that JSON has escaped inside a password does not end it', () => {
  expectMasked('"start": "x --password § --all"', 'S3cr\\"et99');
});
