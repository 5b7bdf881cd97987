// Memories to get lost among: everyday sentences of running software, with their blanks filled in.

const BLANKS = {
  app: 'billing checkout catalog search gateway ledger inventory shipping profile notifier scheduler reporting pricing coupon review upload mailer importer exporter indexer tracker wallet booking chat feed media partner admin portal mobile-api auth-proxy crawler renderer ranker sync-agent invoicer dispatcher kiosk loyalty payroll',
  应用: '计费 结算 商品 搜索 网关 账本 库存 物流 会员 通知 调度 报表 定价 优惠券 评论 上传 邮件 导入 导出 索引 埋点 钱包 预订 客服 推荐 媒体 渠道 运营后台 门户 风控 爬虫 审批 考勤 采购 工单 直播 积分 合同 售后 仓储',
  env: 'staging production dev qa canary sandbox preview demo',
  环境: '测试 生产 开发 预发 灰度 沙箱 演示',
  who: 'platform payments growth data security mobile infra support design frontend',
  团队: '平台 支付 增长 数据 安全 移动 运维 客服 前端 架构',
  db: 'PostgreSQL MySQL Redis MongoDB Elasticsearch ClickHouse Kafka RabbitMQ SQLite etcd',
  unit: 'nginx haproxy sshd cron docker containerd postfix redis-server php-fpm gunicorn tomcat node_exporter filebeat keepalived chronyd rsyslog',
  tool: 'pnpm yarn npm poetry uv cargo gradle maven make bazel composer',
  lib: 'lodash axios react vue express django flask spring prisma webpack vite pandas grpc jackson tokio gin',
  os: 'Ubuntu Debian CentOS Rocky Alpine openEuler Fedora',
  thing:
    'users orders sessions events invoices carts tokens jobs messages accounts payments products audits devices',
  dir: '/srv /opt /var/lib /data /home/deploy /mnt/shared /usr/local /var/www',
  day: 'Monday Tuesday Wednesday Thursday Friday Saturday Sunday',
  周: '周一 周二 周三 周四 周五 周六 周日',
  file: 'client handler parser router store utils model config worker view schema cache',
};

const FACTS = `
The {app} service listens on port {port} in {env}.
The {who} team owns {app} and reviews its pull requests.
{app} keeps its {thing} in {db}, with {n} replicas.
Logs of {app} are written to {dir}/{app}/logs and kept for {n} days.
The {env} deploy of {app} goes out on {day} through the pipeline.
Backups of the {thing} table of {app} run at {n}:00 and go to {dir}/backup.
{app} times out after {n} seconds when it calls {app}.
The config of {app} for {env} is in {dir}/{app}/{file}.yaml.
{app} is pinned to {lib} {n}.x because the upgrade breaks {file}.
The tests of {app} need a local {db} and take {n} minutes.
Alerts for {app} go to the {who} channel when errors pass {n}%.
{app} caches {thing} for {n} minutes.
The {app} API allows {n}0 requests a second for each client.
The certificate of {app}.{env}.example.com is renewed every {n} weeks.
{app} retries failed {thing} jobs {n} times, then drops them.
The {app} container is limited to {n} GB of memory in {env}.
Migrations of {app} live in db/{thing} and are applied by the {who} team.
The feature flag {thing}_{file} switches on the new {app} page.
The image of {app} is built from {os} and pushed to the {env} registry.
Access to the {env} {db} of {app} needs a ticket to {who}.
The health check of {app} is at /{file}/status on port {port}.
Release branches of {app} are cut on {day} and tagged by {who}.
The {file} module of {app} is deprecated; new code goes in {file}.
{app} reads its environment variables from {dir}/{app}/.env.{env}.
{应用}服务在{环境}环境监听 {port} 端口。
{应用}模块由{团队}组负责，改动要他们评审。
{应用}的数据存在 {db} 里，有 {n} 个副本。
{应用}服务的日志写在 {dir}/{app}/logs，保留 {n} 天。
{应用}每{周}通过流水线发布到{环境}环境。
{应用}库每天 {n} 点备份到 {dir}/backup。
{应用}调用{应用}接口的超时时间是 {n} 秒。
{应用}在{环境}环境的配置文件是 {dir}/{app}/{file}.yaml。
{应用}项目的 {lib} 锁定在 {n}.x，升级会有兼容问题。
{应用}的单元测试依赖本地 {db}，大约跑 {n} 分钟。
{应用}错误率超过 {n}% 会给{团队}群发告警。
{应用}列表的缓存 {n} 分钟过期。
{应用}接口限流为每秒 {n}0 次。
{应用}域名的证书每 {n} 周续期一次。
{应用}任务失败后重试 {n} 次，然后进入死信队列。
{应用}容器在{环境}环境的内存上限是 {n} GB。
{应用}的表结构变更由{团队}组在{周}执行。
{应用}镜像基于 {os} 构建，推送到{环境}仓库。
访问{应用}的{环境}数据库需要向{团队}组申请权限。
{应用}的发布分支在{周}从主干拉出。`;

const EXPERIENCES = `
disk: {dir} is {n}% full on the {app} host → \`df -h\`, \`du -sh {dir}/{app}/*\`, \`rm {dir}/{app}/tmp/*.{file}\`
disk: Grow the volume of {app} in {env} → \`lsblk\`, \`lvextend -L +{n}G /dev/vg0/{app}\`
memory: Find why {app} uses {n} GB of memory → \`free -m\`, \`ps aux --sort=-rss\`, edit {file}.conf
cpu: High load on the {env} {app} node → \`uptime\`, \`top -b -n1\`, \`renice {n} -p {port}\`
network: {app} cannot connect to {db} on port {port} → \`ss -ltnp\`, \`nc -z {app} {port}\`, \`ufw allow {port}\`
services: Restart {unit} after changing the {app} config → \`systemctl restart {unit}\`, \`systemctl status {unit}\`
services: {unit} does not start on the {app} server → \`journalctl -u {unit} -n {n}\`, edit /etc/{unit}/{file}.conf
installs: Add {lib} to {app} → \`{tool} add {lib}\`, \`{tool} test\`
installs: Install {unit} for {app} on {os} → \`apt-get install -y {unit}\`
logs: Count the errors of {app} since {day} → \`grep -c ERROR {dir}/{app}/{file}.log\`
containers: Roll {app} back in {env} → \`kubectl rollout undo deploy/{app} -n {env}\`
containers: Rebuild the {app} image with {lib} {n} → \`docker build -t {app} .\`, \`docker compose up -d\`
databases: Speed up the {thing} query of {app} → \`psql -c 'explain select * from {thing}'\`, edit db/{thing}.sql
permissions: Let {app} write to {dir}/{thing} → \`chown -R {app} {dir}/{thing}\`
code: Fix the failing {file} test of {app} → edit src/{app}/{file}.ts, \`{tool} test\`
code: Rename {thing} in the {app} {file} → edit src/{app}/{file}.ts, \`{tool} lint\`
code: Add pagination to the {thing} endpoint of {app} → edit api/{thing}.go, \`{tool} build\`
disk: {应用}机器的 {dir} 用了 {n}% → \`df -h\`, \`du -sh {dir}/{app}/*\`
memory: 排查{应用}服务内存占用 {n} GB 的原因 → \`free -m\`, \`ps aux --sort=-rss\`
cpu: {环境}环境{应用}节点负载过高 → \`uptime\`, \`top -b -n1\`
network: {应用}连不上 {db} 的 {port} 端口 → \`ss -ltnp\`, \`nc -z {app} {port}\`
services: 改完{应用}的配置后重启 {unit} → \`systemctl restart {unit}\`
services: {应用}服务器上的 {unit} 启动失败 → \`journalctl -u {unit} -n {n}\`
installs: 给{应用}项目安装 {lib} → \`{tool} add {lib}\`
logs: 统计{应用}从{周}以来的报错 → \`grep -c ERROR {dir}/{app}/{file}.log\`
containers: 回滚{环境}环境的{应用} → \`kubectl rollout undo deploy/{app}\`
databases: 优化{应用}的 {thing} 表查询 → \`mysql -e 'explain select * from {thing}'\`
permissions: 让{应用}能写 {dir}/{thing} 目录 → \`chown -R {app} {dir}/{thing}\`
code: 修复{应用}模块 {file} 的测试 → edit src/{app}/{file}.ts, \`{tool} test\`
code: 给{应用}的 {thing} 接口加分页 → edit api/{thing}.go, \`{tool} build\``;

const ENVIRONMENTS = `
The {app} host in {env} runs {os} {n} with {unit}.
{app} is built with {tool} build and tested with {tool} test:{file}.
Services beside {app}: {unit}, {unit}, {db}
{应用}的{环境}机器是 {os} {n}，上面跑着 {unit}。
{应用}项目用 {tool} 管理依赖，构建命令是 {tool} build:{file}。`;

const linesOf = (text) => text.trim().split('\n');

const PATTERNS = [
  ...linesOf(FACTS).map((text) => ({ kind: 'fact', text })),
  ...linesOf(ENVIRONMENTS).map((text) => ({ kind: 'environment', text })),
  ...linesOf(EXPERIENCES).map((line) => {
    const [, topic, text] = /^(\w+): (.*)/.exec(line);
    return { kind: 'experience', topic, text };
  }),
];

/** The same ones each time, and no two alike. */
export function crowd(count) {
  let seed = 1;
  const below = (limit) => (seed = (seed * 48_271) % 2_147_483_647) % limit;
  const pick = (list) => list[below(list.length)];
  function fill(_, blank) {
    if (blank === 'n') return 2 + below(22);
    return blank === 'port' ? 3000 + below(6000) : pick(BLANKS[blank].split(' '));
  }
  const memories = new Map();
  while (memories.size < count) {
    const pattern = pick(PATTERNS);
    const text = pattern.text.replace(/\{(.+?)\}/g, fill);
    memories.set(text, { ...pattern, text });
  }
  return [...memories.values()];
}

/** Nothing in the crowd helps with these. */
export const UNRELATED = linesOf(`
hi
thanks, that is all
What is the capital of Australia?
Write a haiku about autumn.
Explain the difference between a monad and a functor.
How does quicksort work?
Give me a recipe for pancakes.
What does the yield keyword do in Python?
Center a div with flexbox.
Who won the World Cup in 2018?
Write a regular expression for British postcodes.
Summarize the plot of Hamlet.
What is a closure in JavaScript?
Convert 70 Fahrenheit to Celsius.
Suggest a name for my cat.
Can you prove that there are infinitely many primes?
Draw a triangle with OpenGL.
Why is the sky blue?
Implement a binary search in Haskell.
Plan a weekend in Lisbon for me.
你好
谢谢，没别的事了
澳大利亚的首都是哪里？
写一首关于秋天的诗。
解释一下什么是闭包。
快速排序的原理是什么？
红烧肉怎么做？
用 flexbox 让元素居中。
帮我给猫起个名字。
天空为什么是蓝色的？
证明素数有无穷多个。
推荐几本科幻小说。
把这句话翻译成法语：早上好。
周末去杭州玩有什么建议？
用 Haskell 写一个二分查找。
今天天气怎么样？
讲个笑话吧。
一英里等于多少公里？
什么是傅里叶变换？
介绍一下唐朝的历史。`);
