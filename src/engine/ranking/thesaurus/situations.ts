/** What is seen, what causes it and what mends it, a situation to a line. They count as neighbours. */
export const SITUATIONS = `
disk, space, room, capacity, resize, growpart, resize2fs, lvextend, ebs, volume, 磁盘, 容量, 扩容, 云盘, 空间
oom, killed, heap, xmx, leak, rss, evicted, 137, 内存, 杀掉, 泄漏
cpu, load, peg, spin, busy, hot, fan, throttle, 负载, 跑满
restart, crash, crashloop, crashloopbackoff, flap, probe, liveness, 重启, 崩溃
reboot, boot, autostart, enable, automatically, 开机, 自启, 重启
unreachable, refused, firewall, bind, listen, localhost, outside, port, 连不上, 访问, 监听, 防火墙, 端口, 本机
internet, proxy, offline, airgap, egress, outbound, mirror, curl, wget, github, 外网, 代理, 内网, 镜像源
dns, subdomain, domain, cname, nslookup, dig, resolv, 域名, 解析, 备案
ssh, bastion, jump, publickey, authorized keys, password, login, 堡垒机, 跳板机, 免密, 登录, 公钥
vpn, intranet, home, remote, office, internal, 内网, 在家, 远程
certificate, https, trust, insecure, self signed, handshake, certbot, acme, mkcert, letsencrypt, 证书, 不安全
502, 504, upstream, nginx, fpm, gunicorn, gateway, 网关, 打不开
upload, 413, body, size, large, attachment, 上传, 附件, 大文件
clock, time, ntp, chrony, chronyc, timedatectl, drift, 时钟, 时间, 不准
timezone, utc, hour, offset, dst, early, late, tzdata, 时区, 小时, 东八区
cron, schedule, nightly, timer, trigger, periodic, 定时, 每天, 凌晨
backup, restore, accident, lost, recover, snapshot, dump, 备份, 恢复, 误删, 找回
migration, column, schema, table, alter, ddl, 表结构, 字段, 改表, 锁表
slow, query, index, explain, scan, partition, 慢查询, 索引, 分表, 全表
connection, pool, pgbouncer, slot, exhausted, 连接数, 连接池
replica, lag, stale, read only, write, insert, 从库, 只读, 主从, 写入
vacuum, bloat, autovacuum, wal, postgres, 膨胀
transaction, deadlock, lock, rollback, isolation, 事务, 死锁, 锁表
cache, stale, invalidate, ttl, refresh, flush, bust, 缓存, 刷新, 失效, 生效
queue, consumer, topic, kafka, rabbitmq, rocketmq, sqs, dead letter, event, 消息, 消费, 死信, 积压
background, async, worker, celery, sidekiq, bullmq, queue, 异步, 后台任务, 队列
duplicate, twice, idempotent, retry, double click, resubmit, 重复, 幂等, 连点, 两次
session, cookie, logout, expire, token, jwt, 登录态, 会话, 过期, 登录
email, mail, smtp, inbox, spam, mailhog, mailpit, newsletter, 邮件, 收不到
sms, twilio, otp, phone, 短信, 验证码, 手机号
money, price, cent, decimal, currency, rounding, total, 金额, 价格, 精度, 小数
payment, card, stripe, paypal, checkout, charge, sandbox, 支付, 付款, 银行卡, 回调
privacy, gdpr, pii, residency, eu, region, anonymize, 隐私, 脱敏, 合规, 出境
secret, key, token, credential, vault, leak, rotate, env, 密钥, 泄露, 凭据
deploy, release, freeze, production, rollback, canary, hotfix, 发布, 上线, 封版, 回滚, 灰度
downtime, maintenance, outage, status page, window, 停机, 维护, 停服, 公告
flag, toggle, rollout, launchdarkly, unleash, canary, experiment, 开关, 灰度, 放量
pr, review, approve, merge, codeowners, squash, 评审, 合并, 审批
commit, message, conventional, changelog, changeset, prefix, 提交, 前缀
branch, ticket, jira, naming, prefix, 分支, 需求, 单号
large, binary, lfs, video, asset, 大文件, 二进制
test, fixture, factory, mock, fake, seed, faker, 测试数据, 造数据, 假数据
flaky, race, retry, timing, serial, parallel, 偶发, 并行, 串行
e2e, playwright, cypress, browser, headless, screenshot, 端到端
lint, eslint, prettier, ruff, biome, format, hook, precommit, 格式化, 规范
install, lockfile, registry, npmrc, mirror, peer, 依赖, 锁文件, 私服
compile, gcc, header, gyp, wheel, native, linker, 编译, 头文件
generated, codegen, proto, openapi, swagger, sdk, 生成
bundle, chunk, payload, lazy, lighthouse, tree shaking, load, 首屏, 首页, 白屏, 加载, 懒加载, 体积
colour, theme, token, palette, dark, contrast, 颜色, 主题, 深色
component, storybook, antd, mui, element, button, dropdown, modal, 组件, 组件库, 按钮, 弹窗
browser, safari, ie, polyfill, browserslist, compatible, 浏览器, 兼容
seo, google, noindex, robots, sitemap, crawl, 收录, 百度
garbled, encoding, bom, gbk, utf8, utf8mb4, emoji, character, font, 乱码, 编码, 问号, 表情, 字符集
excel, csv, export, spreadsheet, download, 导出, 表格, 下载
ios, xcode, signing, provisioning, fastlane, testflight, iphone, 苹果, 签名
android, gradle, apk, keystore, emulator, 安卓, 打包
gpu, cuda, torch, pytorch, driver, nvidia, vram, training, 显卡, 显存, 训练
arm, x86, architecture, exec format, graviton, silicon, 架构, 鲲鹏
upload, avatar, bucket, s3, oss, storage, 上传, 头像, 存储
error, response, status, format, envelope, 错误码, 返回, 响应
429, limit, throttle, quota, burst, 限流, 限制, 额度, 频繁
version, upgrade, pin, latest, compatible, support, 版本, 升级, 锁定, 最新版
terraform, state, apply, plan, drift, 基础设施
pod, node, pending, taint, quota, replica, namespace, cluster, 集群, 调度, 节点
image, dockerfile, registry, pull, harbor, ecr, imagepullbackoff, 镜像, 拉取
permission, owner, chown, chmod, umask, acl, selinux, 403, 权限, 属主
log, rotate, logrotate, journal, journald, truncate, 日志, 切割
alert, page, on call, incident, pagerduty, opsgenie, 告警, 值班, 故障
search, index, reindex, tokenizer, analyzer, relevance, 搜索, 分词, 搜不到
id, uuid, ulid, snowflake, primary key, increment, 主键, 雪花, 自增
order, stock, oversell, inventory, 库存, 超卖, 扣减
trial, plan, subscription, free, paid, billing, 试用, 套餐, 付费
comment, docstring, document, jsdoc, 注释, 文档
http, fetch, axios, client, outgoing, third party, api, 对外, 第三方, 调用, 外部接口
offline, wifi, sync, connectivity, network, 离线, 断网, 联网, 弱网
log, filebeat, logstash, kibana, fluentbit, promtail, loki, 采集, 日志
brute force, fail2ban, attempt, login, ssh, ban, scan, 爆破, 扫描, 封禁
jvm, gc, heap, jstat, jmap, jstack, thread dump, java, 堆内存, 垃圾回收
socket, time wait, keepalive, conntrack, ephemeral, backlog, 长连接, 端口, 丢包
raid, mdadm, drive, smart, smartctl, fsck, sector, zfs, 硬盘, 坏道, 阵列
read only, remount, fsck, filesystem, mount, fstab, 只读, 挂载, 文件系统
mount, nfs, share, nas, stale, hang, 挂载, 共享
mirror, index url, pip, npm, yum, apt, download, 换源, 下载, 清华源, 加速
apt, dpkg, gpg, signature, lock, repository, unattended, 软件源
systemd, unit, start limit, failed, exit code, journalctl, 启动失败
process, kill, pid, zombie, orphan, pkill, exit, 进程, 僵尸, 退出
sequence, duplicate key, unique, conflict, upsert, 主键, 冲突, 序列
index, scan, explain, plan, slow query, 走索引, 执行计划
redis, eviction, maxmemory, rdb, aof, snapshot, persistence, 持久化, 淘汰
render, rerender, useeffect, hook, loop, hydration, react, 渲染, 死循环
scroll, virtual, list, jank, fps, 滚动, 滑动, 卡顿
import, circular, cycle, module, undefined, esm, commonjs, 循环依赖
type, strict, any, tsc, typescript, generic, 类型
error, wrap, err, throw, panic, result, 包装, 错误处理
conflict, rebase, merge, theirs, 冲突, 合并
history, rewrite, force push, filter repo, reflog, 历史, 强推
ci, runner, workflow, artifact, check, required, 流水线, 门禁
preview, staging, ephemeral, review app, vercel, netlify, 预览, 预发
release notes, changelog, version, tag, semver, 更新日志, 更新说明, 版本
api, v1, v2, deprecate, breaking, backwards, versioning, 兼容, 废弃, 旧接口
push, notification, firebase, apns, phone, mobile, 推送, 通知
role, rbac, permission, admin, grant, 角色, 授权, 权限
moderation, review, filter, upload, 审核, 敏感词, 违规
map, coordinate, geocode, location, gps, 地图, 坐标, 定位
reconcile, ledger, statement, settlement, bank, finance, 对账, 账单, 结算, 财务
tax, vat, invoice, receipt, 发票, 税率
erase, gdpr, deletion, retention, forget, 注销, 销户, 保留期
warehouse, etl, dashboard, report, dbt, airflow, dag, metabase, 数仓, 报表, 看板
scrape, crawler, delay, robots, throttle, 爬虫, 抓取, 间隔
support, zendesk, intercom, ticket, complaint, 客服, 投诉, 工单
licence, gpl, agpl, mit, open source, legal, 开源, 许可证, 法务
windows, path, crlf, backslash, powershell, iis, 路径
mac, brew, homebrew, xcode, launchd`;
