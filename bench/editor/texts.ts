// What the scripted model writes, and what stored conversations hold.
export const many = (count, make) => Array.from({ length: count }, (_, n) => make(n));

export const code = (n) => `export async function loadOrder${n}(id: string): Promise<Order> {
  // The cache is asked first, since the database is far away.
  const cached = cache.get(\`order-${n}-\${id}\`);
  if (cached && cached.age < ${n + 60}) return cached.value;
  const rows = await database.query('select * from orders where id = $1', [id]);
  return { ...rows[0], total: rows.reduce((sum, row) => sum + row.price, 0) };
}

`;

export const sentence = (n) =>
  `The call to \`loadOrder${n}\` in src/orders/load${n}.ts:12 is **slow**, 因为连接池已经用完。`;

const fenced = (text) => `\`\`\`ts\n${text}\`\`\`\n\n`;

const section = (n) =>
  `## Step ${n}\n\n${sentence(n)} ${sentence(n + 1)}\n\n` +
  `- Raise the pool to ${n}\n- Run the *tests* again\n\n${fenced(code(n) + code(n + 1))}`;

function repeated(make, bytes) {
  let text = '';
  for (let n = 0; text.length < bytes; n++) text += make(n);
  return text;
}

/** Each makes an answer of at least so many bytes. */
export const ANSWERS = {
  'prose and code': (bytes) => repeated(section, bytes),
  'one block of code': (bytes) => fenced(repeated(code, bytes)),
  'one list': (bytes) => repeated((n) => `- ${sentence(n)}\n`, bytes),
  'one table': (bytes) =>
    `| Step | Finding |\n| - | - |\n${repeated((n) => `| ${n} | ${sentence(n)} |\n`, bytes)}`,
};
