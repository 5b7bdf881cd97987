// Only type-checked, against the packed declarations.
import { type Approval, BelayError, createBelay, defineTool } from 'belay';
import * as z from 'zod';

const weather = defineTool({
  name: 'weather',
  description: 'The weather in a city.',
  parameters: z.object({ city: z.string(), days: z.number().default(1) }),
  risk: 'safe',
  run({ city, days }, { signal }) {
    // @ts-expect-error A city is a string.
    city.toFixed();
    return signal.aborted ? '' : city.repeat(days);
  },
});
const plain = defineTool<{ id: string }>({
  name: 'plain',
  description: 'With a JSON schema.',
  parameters: { type: 'object', properties: { id: { type: 'string' } } },
  run: ({ id }) => id.trim(),
});

const belay = await createBelay({
  model: { provider: 'deepseek', name: 'deepseek-flash', apiKey: process.env.KEY },
  tools: [weather, plain, { name: 'now', description: 'The time.', run: () => Date.now() }],
});
try {
  const { text } = await belay.run('Hello', {
    onEvent: (event) => event.type === 'text' && process.stdout.write(event.text),
    approve: ({ risk }: Approval) => risk === 'low',
  });
  console.log(text.length);
} catch (error) {
  if (error instanceof BelayError) console.error(error.code);
}
