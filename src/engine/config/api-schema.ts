// An entry of `openapi`.
import * as z from 'zod';

/** Made on use, since most starts have no API to check. */
export const apiSchema = z.lazy(() => {
  const text = z.string().trim().min(1);
  const scalar = z.union([z.string(), z.number(), z.boolean()], { error: 'expected a string' });
  const auth = z.union(
    [
      z.strictObject({ bearer: text }),
      z.strictObject({ username: z.string(), password: z.string() }),
      z.strictObject({
        apiKey: text,
        name: text.optional().describe('Without it, the spec says where the key goes.'),
        in: z.enum(['header', 'query', 'cookie']).optional(),
      }),
    ],
    { error: 'expected {"bearer"}, {"username", "password"} or {"apiKey", "name"?, "in"?}' },
  );
  return z.strictObject({
    name: text.max(100),
    spec: text.optional().describe('The path or URL of a Swagger 2.0 or OpenAPI 3 description.'),
    prefix: z
      .string()
      .regex(/^(?:[A-Za-z_][\w-]{0,31})?$/, 'expected up to 32 letters, digits, _ or -')
      .optional()
      .describe('Put before the name of each tool, such as `shop_`.'),
    baseUrl: text.optional().describe("Replaces the spec's server, with its path."),
    auth: auth.optional().describe('Write `${NAME}` or `${secret:NAME}` for a value.'),
    forwardToken: z
      .boolean()
      .optional()
      .describe("On a team server, each call carries its user's own bearer token."),
    headers: z
      .record(z.string().regex(/^[\w!#$%&'*+.^`|~-]+$/), scalar.transform(String))
      .optional()
      .describe('Sent with each call.'),
    include: z
      .array(text)
      .optional()
      .describe('Only these operations: `list*`, `tag:orders`, `/orders/*` or `GET *`.'),
    exclude: z.array(text).optional().describe('Not these operations.'),
    risk: z
      .record(z.string(), z.enum(['safe', 'medium', 'high', 'critical']))
      .optional()
      .describe('The levels of operations, such as `{"POST */search": "safe"}`.'),
    timeout: z
      .number()
      .positive()
      .max(3600, 'expected seconds, 3600 at most')
      .optional()
      .describe('Seconds, 30 by default.'),
    cacheSeconds: z.number().min(0).optional().describe('How long a safe result is given again.'),
    failOnLoadError: z.boolean().optional().describe('No turn starts without this API.'),
    disabled: z.boolean().optional(),
  });
});

export type ApiEntry = z.output<typeof apiSchema>;
