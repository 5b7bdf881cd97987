import { randomUUID } from 'node:crypto';
import { OwnedRows } from './owned-rows.ts';

export interface StandingRule {
  id: string;
  pattern: string;
  /** The one tool that it holds for: a program and an MCP tool can have the same name. */
  tool: string;
  /** The one conversation that it holds in, and its title. Null for the whole workspace. */
  conversation: string | null;
  title: string | null;
}

/** What one owner has chosen to always allow. Kept outside the log, since any window may revoke. */
export class StandingRules extends OwnedRows {
  async add(
    workspace: string,
    conversation: string | null,
    tool: string,
    patterns: string[],
  ): Promise<void> {
    const owner = this.owner;
    const rows = patterns.map((pattern) => ({
      id: randomUUID().slice(0, 8),
      owner,
      workspace,
      conversation,
      tool,
      pattern,
    }));
    await this.explained(this.db.insertInto('standing_rules').values(rows).execute());
  }

  list(workspace: string): Promise<StandingRule[]> {
    const query = this.db
      .selectFrom('standing_rules as rule')
      .leftJoin('conversations', 'conversations.id', 'rule.conversation')
      .select(['rule.id', 'tool', 'pattern', 'conversation', 'title'])
      .where('rule.owner', '=', this.owner)
      .where('rule.workspace', '=', workspace)
      .orderBy('pattern');
    return this.run(query);
  }

  /** Gives `to` the rules of `from` that `isWanted` picks, and returns their former ids. */
  async copy(from: string, to: string, isWanted: (pattern: string) => boolean): Promise<string[]> {
    const query = this.db
      .selectFrom('standing_rules')
      .selectAll()
      .where('conversation', '=', from)
      .where('owner', '=', this.owner);
    const rules = (await this.run(query)).filter(({ pattern }) => isWanted(pattern));
    for (const { workspace, tool, pattern } of rules) {
      await this.add(workspace, to, tool, [pattern]);
    }
    return rules.map(({ id }) => id);
  }

  /** False if there is no such rule. */
  async revoke(id: string): Promise<boolean> {
    const removal = this.db
      .deleteFrom('standing_rules')
      .where('id', '=', id)
      .where('owner', '=', this.owner);
    return (await this.explained(removal.executeTakeFirst())).numDeletedRows > 0;
  }
}
