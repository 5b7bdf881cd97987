const nested = (open, inner, close, depth) => open.repeat(depth) + inner + close.repeat(depth);
const filled = (unit) => unit.repeat(120_000 / unit.length);

/** Past a limit, so they are refused. */
export const OVERSIZED = {
  '1 MB': `echo ${'x'.repeat(1_000_000)}`,
  '10,000 substitutions deep': nested('echo $(', 'ls', ')', 10_000),
  'substitutions that are not closed': filled('<('),
  '10,000 subshells deep': nested('( ', 'ls', ' )', 10_000),
  '10,000 wrappers deep': nested('env ', 'ls', '', 10_000),
  '10,000 defaults deep': `echo ${nested('${x:-', 'a', '}', 10_000)}`,
  'loops that multiply': nested('for a in 1 2 3 4 5; do ', 'ls', '; done', 30),
  '40,000 here-documents on a line': filled('<<A'),
  '24,000 folders deep': filled('cd a;'),
  'braces that multiply': `echo ${'{a,b}'.repeat(40)}`,
};

/** Just within the limit of size. */
export const LARGE = {
  'a long heredoc': `cat > a <<'EOF'\n${filled('some text\n')}EOF`,
  'a long list': filled('ls -l;'),
  'a long pipeline': `${filled('cat|')}cat`,
  'many files': `cat ${Array.from({ length: 15_000 }, (_, index) => `f${index}`).join(' ')}`,
  'many flags': `grep -${filled('n')} x`,
  'a value that doubles': `a=x;${'a=$a$a;'.repeat(2000)}`,
  'a long sed script': `sed '${filled('s/[a]/b/;')}'`,
  'a long awk program': `awk '{${filled('print $1/2;')}}'`,
  'a long find expression': `find . ${filled('-name a -o ')}-print`,
  'a long query': `psql -c 'select ${filled('count(1),')}1'`,
  'a query of blank lines': `psql -c 'select${filled('\n')}1'`,
  'a brace that is not closed': `echo {${filled(',')}`,
  'a jq string that is not closed': `jq '"${filled('\\"')}'`,
  'a long name of a host': `ss ${filled('a.aa')}/`,
  'a long name of a repository': `gh pr view ${filled('@')}`,
  'a long name of a variable': `echo $${filled('mongo')}`,
  'a long gap in what xargs reads': `echo 'a${filled(' ')}b' | xargs -I{} ls {}`,
};
