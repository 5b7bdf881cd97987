import { expect, test } from 'vitest';
import { levelOf } from '../../../../src/engine/safety/commands/effects.ts';
import { flagTable } from '../../../../src/engine/safety/commands/flags.ts';
import { list } from '../../../../src/engine/safety/list.ts';
import { FAMILIES } from '../../../../src/engine/safety/commands/rules/index.ts';
import { CASES } from './cases.ts';
import { project, rateElsewhere } from './rig.ts';

const { rate } = project();
const configured = project(['.yarnrc.yml', '.mvn/jvm.config', 'composer.json']);

test.each(CASES)('$name: $level', ({ name, level, commands }) => {
  const rateOne = name === 'elsewhere.txt' ? rateElsewhere : rate;
  const others = commands.map((command) => [rateOne(command).level, command]);
  expect(others.filter(([actual]) => actual !== level)).toEqual([]);
});

test('the quotes of a default protect nothing in a here-document', () => {
  expect(rate("cat <<E\n${x:-'$(touch y)'}\nE").level).toBe('high');
});

test.each([
  ['yarn --version', '.yarnrc.yml'],
  ['cd src && mvn -v', '.mvn/jvm.config'],
  ['composer --version', 'composer.json'],
])('%j runs code only in a project that has %s', (command, file) => {
  expect(rate(command).level).toBe('safe');
  expect(configured.rate(command).level, file).toBe('medium');
});

test('over 200 programs have a rule, and none has two', () => {
  const names = FAMILIES.flatMap(Object.keys).flatMap(list);
  expect(names.filter((name, index) => names.indexOf(name) !== index)).toEqual([]);
  expect(names.length).toBeGreaterThan(200);
});

function withInnerRules(rules) {
  return Object.values(rules ?? {})
    .filter((rule) => typeof rule !== 'string')
    .flatMap((rule) => [rule, ...withInnerRules(rule.subcommands), ...withInnerRules(rule.modes)]);
}

test('the flags of every rule are well formed', () => {
  const isRole = (role) => /^(read|search|measure|settings|write)$/.test(role) || levelOf(role);
  const flags = FAMILIES.flatMap(withInnerRules).flatMap((rule) => [...flagTable(rule).values()]);
  const isWellFormed = ({ name, role }) => /^(-.+|\*|whole)$/.test(name) && (!role || isRole(role));
  expect(flags.filter((flag) => !isWellFormed(flag))).toEqual([]);
});
