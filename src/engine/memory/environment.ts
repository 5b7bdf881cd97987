// What a host or a workspace is, as the commands that worked there show it. Output could say
// anything, so only names of a fixed form are taken from it.
import { idOf, type Keeper, type Origin } from './keeper.ts';
import { oneOf } from './phrases.ts';
import { partsOf, type Step } from './steps.ts';
import type { Aspect } from './topics.ts';

const MAX_NAMES = 12;
const LABELS: Record<Aspect, string> = {
  system: 'Operating system',
  init: 'Init system',
  'system-packages': 'System package manager',
  packages: 'Package manager',
  running: 'Services',
  build: 'Build command',
  test: 'Test command',
  lint: 'Lint command',
};

/** A pipeline succeeds even when its first program is missing. */
const MISSING = /command not found|: not found|could not be found|not been booted|Missing script/i;
const ASKS_SYSTEM = /os-release|redhat-release|^(?:lsb_release|hostnamectl|sw_vers)\b/;
const VERSIONED = oneOf(`
Ubuntu, Debian GNU/Linux, CentOS Linux, CentOS Stream, Red Hat Enterprise Linux, Rocky Linux
AlmaLinux, Fedora Linux, Amazon Linux, Alibaba Cloud Linux, Anolis OS, Oracle Linux Server
Alpine Linux, FreeBSD, openSUSE Leap, SUSE Linux Enterprise Server, openEuler
Kylin Linux Advanced Server, TencentOS Server`);
const SYSTEM = new RegExp(
  String.raw`${VERSIONED}(?: release)? [vV]?\d[\d.]{0,9}|${oneOf('Arch Linux, macOS')}`,
);
const INITS = [
  [/^(?:systemctl|journalctl)\b/, 'systemd'],
  [/^rc-(?:service|status|update)\b/, 'OpenRC'],
  [/^launchctl\b/, 'launchd'],
] as const;
const SYSTEM_PACKAGES = /^(apt|dnf|yum|apk|pacman|zypper|brew)(?:-get|-cache)? (?!-+v)/i;
const PACKAGES =
  /^(npm|pnpm|yarn|bun|pip|uv|poetry|cargo|composer|bundle)3? (?:install|i|ci|add|sync|update)\b/;
const UNIT = String.raw`(\w[\w@-]{0,39})`;
const USES_UNIT = oneOf('status, start, restart, reload, is-active');
const SERVICE = new RegExp(
  String.raw`^(?:systemctl (?:--?[\w-]+ )*${USES_UNIT}|(?:rc-)?service) ${UNIT}`,
);
const RUNNING = new RegExp(String.raw`^ *${UNIT}\.service +loaded +active +running`, 'gm');

const PACKAGE_SCRIPT = '(?:npm|pnpm|yarn|bun)(?: run)?';
const JAVA_BUILD = String.raw`(?:\./)?(?:mvn|gradle)w?(?: clean)?`;
const RUNNER = `(?:${PACKAGE_SCRIPT}|${JAVA_BUILD}|make|just|cargo|go|dotnet|deno)`;
const LAUNCHER = '(?:npx |pnpm exec |uv run |poetry run |python3? -m )?';
const TEST_SCRIPT = String.raw`(?:sh |bash |node |\./)[\w/]*test\w*\.\w+$`;

/** Such as `npm run test:unit` for the target "test", or `npx jest` for the tool "jest". */
function commandOf(targets: string, tools: string, ...others: string[]): RegExp {
  const forms = [
    String.raw`${RUNNER} (?:${targets})\b[\w:-]*`,
    `${LAUNCHER}(?:${tools})`,
    ...others,
  ];
  return new RegExp(`^(?:${forms.join('|')})`);
}

const COMMANDS = [
  ['test', commandOf('test', 'pytest|vitest(?: run)?|jest|unittest', 'node --test', TEST_SCRIPT)],
  ['build', commandOf('build|compile|package', String.raw`tsc\b`, 'make$')],
  ['lint', commandOf('lint|clippy|vet', 'eslint|oxlint|ruff check')],
] as const;

function* sightingsIn(line: string, output: string): Generator<[Aspect, string | undefined]> {
  if (line.includes('||') || MISSING.test(output)) return;
  for (const part of partsOf(line)) {
    if (ASKS_SYSTEM.test(part)) yield ['system', SYSTEM.exec(output)?.[0]];
    yield ['init', INITS.find(([program]) => program.test(part))?.[1]];
    yield ['system-packages', SYSTEM_PACKAGES.exec(part)?.[1]];
    yield ['packages', PACKAGES.exec(part)?.[1]];
    if (part.startsWith('systemctl')) {
      for (const [, name] of output.matchAll(RUNNING)) yield ['running', name];
    }
    yield ['running', SERVICE.exec(part)?.[1]];
    // After a `cd`, it is the command of some other folder.
    if (/\bcd /.test(line)) continue;
    for (const [aspect, pattern] of COMMANDS) yield [aspect, pattern.exec(part)?.[0]];
  }
}

/** For steps that were all taken in one place. What the user has edited stays as it is. */
export async function learnEnvironment(
  keeper: Keeper,
  steps: Step[],
  origin: Origin,
): Promise<void> {
  const sightings = steps
    .flatMap(({ outcome, command }) =>
      outcome === 'worked' && command ? [...sightingsIn(command.line, command.output)] : [],
    )
    .filter((sighting): sighting is [Aspect, string] => sighting[1] !== undefined);
  for (const [topic, seen] of Map.groupBy(sightings, ([aspect]) => aspect)) {
    const { scope } = steps[0]!;
    const id = idOf('environment', scope, topic);
    const known = await keeper.rows.get(id);
    if (known?.author === 'user') continue;
    const newestFirst = [...(known?.detail.names ?? []), ...seen.map(([, name]) => name)].reverse();
    const names = [...new Set(newestFirst)].slice(0, topic === 'running' ? MAX_NAMES : 1).reverse();
    const text = `${LABELS[topic]}: ${names.join(', ')}`;
    await keeper.teach(
      { id, kind: 'environment', scope, topic, text, detail: { names }, author: 'belay' },
      origin,
    );
  }
}
