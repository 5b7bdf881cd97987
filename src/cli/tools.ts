import { parseArgs } from 'node:util';
import { visible } from '../engine/conversation/visible.ts';
import { declare } from '../engine/tools/arguments.ts';
import { EXIT } from './exit.ts';
import { withBelay } from './host.ts';

const OPTIONS = {
  json: { type: 'boolean' },
  trust: { type: 'boolean' },
  host: { type: 'string', multiple: true },
} as const;

export async function tools(args: string[]): Promise<number> {
  const { values } = parseArgs({ args, options: OPTIONS });
  return withBelay(values, async (belay) => {
    const catalog = await belay.catalog(await belay.hosts.pick(values.host ?? []));
    for (const { name, state, fault = '' } of catalog.sources) {
      if (state !== 'ready') console.error(visible(`${name} is ${state}. ${fault}`));
    }
    const rows = catalog.tools.map((tool) => ({
      ...declare(tool),
      source: tool.source ?? 'belay',
      risk: tool.risk,
    }));
    const lines = rows.map(({ name, source, risk }) =>
      visible(`${risk.padEnd(8)}  ${source}  ${name}`),
    );
    console.log(values.json ? JSON.stringify(rows) : lines.join('\n'));
    return EXIT.finished;
  });
}
