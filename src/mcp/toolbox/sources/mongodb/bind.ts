// Puts arguments into filters, pipelines and documents, as values that stay values.
import { BSON, type Document } from 'mongodb';
import { isObject } from '../../../../engine/is-object.ts';
import type { MongoTool } from '../../file/schema.ts';
import type { Arguments } from '../../parameters.ts';
import { fill, placeholderIn } from '../../template.ts';
import { searchIn } from './search.ts';

/** In an expression, text that starts with `$` is a field's path. Elsewhere it is text. */
type Place = 'data' | 'expression';

const DATA_STAGES = ['$match', '$limit', '$skip', '$sample', '$literal'];
const TYPE_WRAPPERS = ['$oid', '$date', '$uuid', '$numberLong', '$numberDecimal'];

function placeUnder(key: string, place: Place): Place {
  if (key === '$expr') return 'expression';
  return DATA_STAGES.includes(key) ? 'data' : place;
}

/** A part is left out once all that it held is. One that was written empty stays. */
function unlessEmptied<T>(kept: T, count: number, written: number): T | undefined {
  return count === 0 && written > 0 ? undefined : kept;
}

export function binder(
  { parameters }: MongoTool,
  args: Arguments,
): (template: unknown, place: Place) => unknown {
  function argument(name: string): unknown {
    const value = args[name];
    if (value === undefined || !parameters[name]?.type.startsWith('date')) return value;
    return Array.isArray(value)
      ? value.map((each) => new Date(String(each)))
      : new Date(String(value));
  }

  /** Extended JSON, such as `{$oid: :id}`. */
  function typed(wrapper: string, content: unknown): unknown {
    if (content === undefined) return undefined;
    if (Array.isArray(content)) return content.map((each) => typed(wrapper, each));
    const text = String(content);
    if (wrapper === '$numberLong') return BSON.Long.fromStringStrict(text);
    if (wrapper === '$date' && Number.isNaN(Date.parse(text))) {
      throw new Error(`"${text}" is no date.`);
    }
    return BSON.EJSON.deserialize({ [wrapper]: text });
  }

  /** Wrapped, since a value that is left out is undefined too. */
  function valueOf(template: unknown): { value: unknown } | undefined {
    const name = placeholderIn(template);
    if (name) return { value: argument(name) };
    const search = searchIn(template);
    if (search) {
      const text = args[search.name];
      return { value: text === undefined ? undefined : search.toRegExp(String(text)) };
    }
    const wrapper = isObject(template) && TYPE_WRAPPERS.find((key) => key in template);
    return wrapper ? { value: typed(wrapper, fill(template[wrapper], args)) } : undefined;
  }

  return function bind(template, place): unknown {
    const found = valueOf(template);
    if (found) return place === 'data' ? found.value : { $literal: found.value ?? null };
    if (Array.isArray(template)) {
      const items = template.map((item) => bind(item, place)).filter((item) => item !== undefined);
      return unlessEmptied(items, items.length, template.length);
    }
    if (!isObject(template)) return template;
    const entries = Object.entries(template)
      .map(([key, child]) => [key, bind(child, placeUnder(key, place))])
      .filter(([, child]) => child !== undefined);
    return unlessEmptied(
      Object.fromEntries(entries) as Document,
      entries.length,
      Object.keys(template).length,
    );
  };
}
