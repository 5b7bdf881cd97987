import { Mistake } from '../../file/mistake.ts';
import type { MongoTool, SourceOf } from '../../file/schema.ts';
import { mayBeAbsent } from '../../parameters.ts';
import { leavesOf, placeholderIn, type Use } from '../../template.ts';
import type { Kind } from '../kind.ts';
import { searchIn } from './search.ts';

const WRITING_STAGES = ['$out', '$merge'];

/** Under these, a value would be read as code, a pattern or the name of a field. */
const NO_VALUES_UNDER = [
  '$where',
  '$function',
  '$accumulator',
  '$jsonSchema',
  '$regex',
  '$options',
  '$getField',
  '$setField',
  '$unsetField',
  '$arrayToObject',
  '$rename',
];

function checkOperation({ find, sort, aggregate, insert, update, writes }: MongoTool): void {
  if ([find, aggregate, insert].filter(Boolean).length !== 1) {
    throw new Mistake([], 'Give one of "find", "aggregate" and "insert"');
  }
  if (update && !find) throw new Mistake(['update'], 'This needs "find"');
  if (sort && (!find || update)) throw new Mistake(['sort'], 'Only a "find" that reads is sorted');
  if (writes) return;
  const advice = 'This changes data, so it needs "writes: true"';
  if (insert ?? update) throw new Mistake([insert ? 'insert' : 'update'], advice);
  const writing = leavesOf({ aggregate }).find(({ path }) =>
    WRITING_STAGES.some((stage) => path.includes(stage)),
  );
  if (writing) throw new Mistake(writing.path, advice);
}

function checkUse({ name, path }: Use, tool: MongoTool): void {
  const operator = NO_VALUES_UNDER.find((each) => path.includes(each));
  if (operator) {
    throw new Mistake(path, `${operator} takes no parameter. To search, write '%:${name}%'`);
  }
  const filters = path[0] === 'find' || path.includes('$match') || path.includes('$pull');
  if (tool.writes && filters && mayBeAbsent(tool.parameters[name])) {
    throw new Mistake(path, `Without :${name} this would change more, so it cannot be optional`);
  }
}

export const mongodb: Kind<SourceOf<'mongodb'>, MongoTool> = {
  check(tool) {
    checkOperation(tool);
    const { find, aggregate, insert, update } = tool;
    const uses = leavesOf({ find, aggregate, insert, update }).flatMap(({ value, path }) => {
      const name = placeholderIn(value) ?? searchIn(value)?.name;
      return name ? [{ name, path }] : [];
    });
    for (const use of uses) checkUse(use, tool);
    return uses;
  },

  open: async ({ url }) => (await import('./driver.ts')).openMongo(url),
};
