/** The 200 tools of a large MCP server. */
export function trackerTools() {
  const verbs = 'list get create update delete search archive export assign comment'.split(' ');
  const nouns = `ticket sprint board user team invoice order refund coupon product
    server volume network backup alert metric log build release webhook`.split(/\s+/);
  const inputSchema = { type: 'object', properties: { id: { type: 'string' } }, required: ['id'] };
  return nouns.flatMap((noun) =>
    verbs.map((verb) => ({
      name: `${verb}_${noun}`,
      description: `Does ${verb} on a ${noun}.`,
      inputSchema,
    })),
  );
}
