// Lets the store's queries run on a server as they are written for SQLite.
import {
  type CreateIndexNode,
  IdentifierNode,
  type KyselyPlugin,
  OperationNodeTransformer,
  type PrimaryKeyConstraintNode,
  type PrimitiveValueListNode,
  type TableNode,
  type ValueNode,
} from 'kysely';
import { TABLE_NAMES } from '../tables.ts';

/** PostgreSQL has no NUL in text. Events keep theirs, since JSON escapes it. */
function storable(value: unknown): unknown {
  return typeof value === 'string' ? value.replaceAll('\0', '\uFFFD') : value;
}

class Portable extends OperationNodeTransformer {
  readonly #prefix: string;

  constructor(prefix: string) {
    super();
    this.#prefix = prefix;
  }

  /** An alias is a table node too, and keeps its name. */
  protected override transformTable(node: TableNode): TableNode {
    const { identifier } = node.table;
    if (!Object.hasOwn(TABLE_NAMES, identifier.name)) return node;
    return { ...node, table: { ...node.table, identifier: this.#prefixed(identifier) } };
  }

  /** In PostgreSQL, all indexes and keys of a schema share one set of names. */
  protected override transformCreateIndex(node: CreateIndexNode): CreateIndexNode {
    return { ...super.transformCreateIndex(node), name: this.#prefixed(node.name) };
  }

  protected override transformPrimaryKeyConstraint(
    node: PrimaryKeyConstraintNode,
  ): PrimaryKeyConstraintNode {
    return { ...node, name: node.name && this.#prefixed(node.name) };
  }

  protected override transformValue(node: ValueNode): ValueNode {
    return { ...node, value: storable(node.value) };
  }

  protected override transformPrimitiveValueList(
    node: PrimitiveValueListNode,
  ): PrimitiveValueListNode {
    return { ...node, values: node.values.map(storable) };
  }

  #prefixed({ name }: IdentifierNode): IdentifierNode {
    return IdentifierNode.create(this.#prefix + name);
  }
}

export function portable(prefix: string): KyselyPlugin {
  return rewriting(new Portable(prefix));
}

export function rewriting(transformer: OperationNodeTransformer): KyselyPlugin {
  return {
    transformQuery: ({ node }) => transformer.transformNode(node),
    transformResult: async ({ result }) => result,
  };
}
