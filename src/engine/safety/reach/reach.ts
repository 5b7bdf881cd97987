// Whether a call that only reads could have its server contact a machine of the model's choice.
import type { JsonSchema, Rating } from '../../conversation/events.ts';
import { isObject } from '../../is-object.ts';
import { branchesOf, propertiesOf } from '../../tools/schema/repair.ts';
import { type About, probesNetwork, takesAddress, takesData } from './purposes.ts';
import { holdsHost, holdsUrl } from './values.ts';

/** What a parameter is for. Its parts are for the same, unless they take an address. */
type Purpose = 'address' | 'data' | 'unknown';

function withBranches(schema: JsonSchema): JsonSchema[] {
  return [schema, ...branchesOf(schema).flatMap(withBranches)];
}

function isChoice({ enum: options }: JsonSchema, value: unknown): boolean {
  return Array.isArray(options) && options.includes(value);
}

function leadsOut(text: string, purpose: Purpose): boolean {
  if (purpose === 'address') return text !== '';
  return holdsUrl(text) || (purpose === 'unknown' && holdsHost(text));
}

/** What the tool says of a parameter counts first. Only where that leaves it open does the value. */
export function choosesAddress(tool: About, schema: JsonSchema, args: JsonSchema): boolean {
  function purposeOf(name: string, schemas: JsonSchema[], outer: Purpose): Purpose {
    if (outer === 'address' || takesAddress(name, schemas)) return 'address';
    return takesData(name, tool) ? 'data' : outer;
  }

  /** `given` are all the schemas that may describe the value. */
  function isChosen(name: string, value: unknown, given: unknown[], outer: Purpose): boolean {
    if (value === null || typeof value === 'boolean') return false;
    const schemas = given.filter(isObject).flatMap(withBranches);
    if (schemas.some((each) => isChoice(each, value))) return false;
    const purpose = purposeOf(name, schemas, outer);
    if (isObject(value)) return anyIsChosen(value, schemas, purpose);
    if (!Array.isArray(value)) return leadsOut(String(value), purpose);
    const ofItems = schemas.map(({ items }) => items);
    return value.some((item) => isChosen(name, item, ofItems, purpose));
  }

  function anyIsChosen(fields: JsonSchema, schemas: JsonSchema[], purpose: Purpose): boolean {
    return Object.entries(fields).some(([name, value]) => {
      const declared = schemas.flatMap((each) => propertiesOf(each)[name] ?? []);
      if (declared.length > 0) return isChosen(name, value, declared, purpose);
      // The keys of a map are the model's words too.
      const ofOthers = schemas.map(({ additionalProperties }) => additionalProperties);
      return leadsOut(name, purpose) || isChosen(name, value, ofOthers, purpose);
    });
  }

  return anyIsChosen(args, [schema], probesNetwork(tool) ? 'address' : 'unknown');
}

/** To read from an address of the model's choice is to send that address whatever it holds. */
export function readsAnywhere(source: string): Rating {
  return { level: 'medium', reason: { code: 'reads-anywhere', args: { source } } };
}
