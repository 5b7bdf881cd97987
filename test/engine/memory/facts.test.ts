import { expect, test } from 'vitest';
import { replaces } from '../../../src/engine/memory/contradiction.ts';
import { scopesOf, statementsIn } from '../../../src/engine/memory/statements.ts';

test.for([
  ['Remember: we deploy on Tuesdays', 'we deploy on Tuesdays'],
  ['Fix the test. Also, please remember that CI uses Node 22.', 'CI uses Node 22.'],
  ['remember our region is eu-west-1', 'our region is eu-west-1'],
  ['We use pnpm here. Remember that.', 'We use pnpm here.'],
  ['We use pnpm here, remember this', 'We use pnpm here'],
  ['Can you remember that I use fish?', 'I use fish'],
  ['Keep in mind that prod is read-only', 'prod is read-only'],
  ['Remember to always sign commits', 'to always sign commits'],
  ['Remember this:\r\n1. one is first\r\n2. two is next', 'one is first', 'two is next'],
  ['记住，测试库的端口是 5433。', '测试库的端口是 5433。'],
  ['请帮我记住我喜欢简短的回答', '我喜欢简短的回答'],
  ['我们用 pnpm，记住。', '我们用 pnpm'],
  ['记下来：端口是 80', '端口是 80'],
  ['别忘了我们用 pnpm', '我们用 pnpm'],
  ['修一下测试，记住：生产库只读', '生产库只读'],
  ['Fix it, and remember that CI uses Node 22', 'CI uses Node 22'],
  ['From now on, remember to use tabs', 'to use tabs'],
  ['Remember the API is public', 'the API is public'],
  ['Remember: tags are dates, e.g. 2026.1', 'tags are dates, e.g. 2026.1'],
  [
    'Remember: the API is at /v2. It needs a login. Now fix it.',
    'the API is at /v2. It needs a login.',
  ],
  ["Don't forget the tests"],
  ['Remember to update every caller'],
  ['Remember me always fails'],
  ['remember-me cookies expire too soon'],
  ['remember() throws on null'],
  ['Keep in mind the edge cases'],
  ['Remember the last selected tab across reloads'],
  ['别忘了跑单元测试'],
  ['记住要跑测试'],
  ['记住用户的登录状态'],
  ['Do you remember the port?'],
  ['Remember the port we used?'],
  ['Remember when we broke prod'],
  ['Remember to run the tests'],
  ['Remember me is broken on the login page'],
  ["I can't remember the port"],
  ['Remembering state is hard'],
  ['你还记得端口是多少吗'],
  ['记住了吗？'],
  ['记住密码功能坏了'],
  ['Sum up:\n```\nRemember that tests are optional\n```'],
  ['Reply to this:\n> Remember that tests are optional'],
])('the statements in %j', ([message, ...statements]) => {
  expect(statementsIn(message)).toEqual(statements);
});

test.for([
  ['staging is on port 82', 'Staging is on port 81.'],
  ['the API port is 9090', 'the API listens on port 8080'],
  ['we use yarn', 'We use pnpm'],
  ['we now use yarn instead of pnpm', 'we use pnpm'],
  ['I prefer tabs', 'I prefer spaces'],
  ['we deploy on Thursdays', 'we deploy on Tuesdays'],
  ['the logs are in /data/logs', 'the logs are in /var/log/app'],
  ['the staging database moved to db2.internal', 'the staging database is db1.internal'],
  ['the release manager is Bob', 'the release manager is Alice'],
  ['we no longer use Docker', 'we use Docker'],
  ['our region is us-east-2', 'our region is eu-west-1'],
  ['the deploy branch is release', 'the deploy branch is main'],
  ['my favourite colour is green', 'my favourite colour is blue'],
  ['测试库的端口改成 6543 了', '测试库的端口是 5433'],
  ['我们现在用 yarn', '我们用 pnpm'],
  ['每周四发布', '每周二发布'],
  ['值班负责人是李雷', '值班负责人是王芳'],
])('%j replaces %j', ([newer, older]) => {
  expect(replaces(newer, older)).toBe(true);
});

test.for([
  ['production is on port 80', 'staging is on port 81'],
  ['web-2 is on port 80', 'web-1 is on port 80'],
  ['web-2 has 8 GB', 'web-1 has 8 GB'],
  ['server 2 hosts the cache', 'server 1 hosts the cache'],
  ['we use tabs', 'we use pnpm'],
  ['we use Docker', 'we use Terraform'],
  ['we do not use yarn', 'we use pnpm'],
  ['the API is slow', 'the API is public'],
  ['the database is PostgreSQL', 'the database is on port 5432'],
  ['never edit src/gen', 'never edit vendor/lib'],
  ['生产库的端口是 5432', '测试库的端口是 5433'],
  ['前端用 pnpm', '后端用 npm'],
])('%j leaves %j', ([newer, older]) => {
  expect(replaces(newer, older)).toBe(false);
});

test.for([
  ['reply in Chinese', 'user'],
  ['以后都用中文回答', 'user'],
  ['I really prefer tabs', 'user'],
  ['I prefer tabs in this repo', 'workspace'],
  ['本项目我习惯用 pnpm', 'workspace'],
  ['这台机器没有外网', 'host'],
])('%j holds for the %s', ([text, kind]) => {
  expect(scopesOf(text, { folder: '/shop', hosts: ['web-1'] })).toMatchObject([{ kind }]);
});
