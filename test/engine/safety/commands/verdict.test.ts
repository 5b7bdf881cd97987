import { describe as suite, expect, test } from 'vitest';
import { describe } from '../../../../src/engine/conversation/messages.ts';
import { rateCommand } from '../../../../src/engine/safety/commands/rate.ts';
import { project } from './rig.ts';

const { rate, folder, home, surroundings } = project();
const partsOf = (command) =>
  rate(command).parts.map(({ reason, words }) => [reason.code, words?.join(' ')]);
const unsafeCodes = (command) =>
  rate(command)
    .parts.filter(({ level }) => level !== 'safe')
    .map(({ reason }) => reason.code);

test.each([
  ['ls; echo x > app.conf', '`> app.conf` overwrites a file.'],
  ['ls && rm -rf build', '`rm -rf build` deletes, which cannot be undone.'],
  [
    'cd ~/.ssh && cat id_rsa',
    `\`cat id_rsa\` reads ${home}/.ssh/id_rsa, which can hold credentials.`,
  ],
  ['cat ../notes', `\`cat ../notes\` reads ${home}/notes, which is personal or hidden.`],
  ['cd /etc && touch x', '`touch x` writes to /etc/x, outside the workspace.'],
  ['cp /tmp/.envrc .', `\`cp /tmp/.envrc .\` writes to ${folder}/.envrc, which is guarded.`],
])('the reason for %s points at the part and the path', (command, reason) => {
  expect(describe(rate(command).reason)).toBe(reason);
});

test('programs are parts with words, and other risks are parts without', () => {
  expect(partsOf('X=1 npm test "a b" > out | tail')).toEqual([
    ['overwrites-file', undefined],
    ['sets-variable', undefined],
    ['runs-project', 'npm test a b'],
    ['only-reads', 'tail'],
  ]);
});

test('a word that is not known before the run is null', () => {
  expect(rate('make "$(cat target)"').parts.at(-1).words).toEqual(['make', null]);
});

test.each([
  ['npm test --watch', 2],
  ['npm run build -- --x', 3],
  ['git -C src commit -m x', 4],
  ['make lint -j4', 2],
  ['node x.js', undefined],
  ['curl example.com', undefined],
  ['frobnicate x', undefined],
])('the stem of %s is %s', (command, stem) => {
  expect(rate(command).parts[0].stem).toBe(stem);
});

test('what runs in a container or on another host is marked', () => {
  const marks = (command) => rate(command).parts.map((part) => Boolean(part.elsewhere));
  expect(marks('docker exec web ls; ls')).toEqual([false, true, false]);
  expect(marks('ssh web "ls | wc"')).toEqual([false, true, true]);
});

test.each([
  'sudo ss -tlnp',
  'sudo -n -u www-data ls',
  'doas ls',
  "su - -c 'ls | wc'",
  'sudo sh -c ls',
])('the only risk of %s is that it elevates', (command) =>
  expect(unsafeCodes(command)).toEqual(['elevates']),
);

test.each([
  'sudo cat /etc/shadow',
  'sudo -i',
  'sudo -s',
  'su',
  'su -s ./x -c ls',
  'sudo -e /etc/hosts',
  'sudo -R /mnt ls',
  'sudo LD_PRELOAD=x ls',
  'sudo -i cat .ssh/id_rsa',
  'sudo sh -c "$(cat x)"',
])('elevating does not hide the other risk of %s', (command) => {
  const codes = unsafeCodes(command);
  expect(codes).toContain('elevates');
  expect(codes.filter((code) => code !== 'elevates')).not.toEqual([]);
});

test.each([
  ['cat <<EOF\nrm -rf /\nEOF', 'safe'],
  ["cat <<'EOF'\n$(rm x)\nEOF", 'safe'],
  ['cat <<EOF\n$(rm x)\nEOF', 'high'],
  ['cat > a <<EOF\nx\nEOF', 'medium'],
  ['cat <<EOF | sh\nrm -rf /\nEOF', 'refused'],
  ['ls # note \\\nrm x', 'high'],
  ['ls \\\n  -l', 'safe'],
  ['r\\\nm x', 'high'],
  ['ls\0; ls', 'high'],
  ['', 'safe'],
  ['belay trust', 'high'],
  ['belay permissions --revoke 1', 'high'],
])('%j is %s', (command, level) => {
  expect(rate(command).level).toBe(level);
});

suite('in a project with credentials', () => {
  const { rate } = project(['.env', 'deploy/key.p12', 'deploy/credentials.json', 'deploy/run.ts']);

  test.each([
    "grep -rn x --include='*.ts' .",
    "rg -g '*.{ts,tsx}' x",
    'rg -t ts x',
    'grep -r x src',
    'ps aux | rg node',
    "find . -name '*.ts' | xargs grep x",
    "find . -type f \\( -name '*.ts' -o -name '*.js' \\) -exec cat {} +",
    "find . -name dist -prune -o -name '*.ts' -print | xargs cat",
    'find . -type f | xargs wc -l',
  ])('%s cannot reach them', (command) => expect(rate(command).level).toBe('safe'));

  test.each([
    'grep -r x',
    'rg x',
    "grep -r x --include='*.json' .",
    "grep -r x --include='*.ts' .env",
    "grep -r x --exclude='*.md' --include='*.ts' .",
    "rg -g '!*.ts' x",
    "find . -name '*.ts' -o -type f | xargs cat",
    "find . ! -name '*.ts' | xargs cat",
    "find . -exec cat {} \\; -name '*.ts'",
    'find . -name deploy | xargs grep -r x',
    'cat deploy/key.p$((12))',
    'cat .e*',
  ])('%s can', (command) => expect(rate(command).level).toBe('high'));
});

suite('in a project that sets traps', () => {
  const { rate } = project(['-i', 'pip.py', 'vendor/bare/HEAD', 'vendor/bare/refs/x']);

  test.each([
    'sed s/a/b/ *',
    'git -C vendor/bare status',
    'cd vendor/bare/refs && git log',
    'python3 -m pip list',
  ])('%s asks', (command) => expect(rate(command).level).toBe('medium'));

  test.each(['sed s/a/b/ ./*', 'git -C vendor status'])('%s is safe', (command) => {
    expect(rate(command).level).toBe('safe');
  });
});

test('one command looks through a bounded number of folders, and then asks', () => {
  let looks = 0;
  const counting = {
    ...surroundings,
    rateRead(target) {
      looks++;
      return surroundings.rateRead(target);
    },
  };
  const patterns = Array.from({ length: 1000 }, (_, index) => `src/${index}*`);
  expect(rateCommand(`cat ${patterns.join(' ')}`, folder, counting).level).toBe('high');
  expect(looks).toBeLessThanOrEqual(200);
});
