/** How developers speak of their code and machines, a group of synonyms to a line. */
export const WORK = `
deploy, release, ship, rollout, roll out, go live, 上线, 发版, 发布, 部署, 投产
production, prod, live, 生产, 线上, 正式环境, 现网
staging, stage, preprod, uat, 预发, 预发布, 预生产, 测试环境
test, spec, suite, 测试, 单测, 用例
unit test, 单元测试, 单测
e2e, end to end, playwright, cypress, selenium, 端到端
load test, stress test, benchmark, 压测, 压力测试, 性能测试, 基准
flaky, intermittent, random, randomly, sporadic, occasionally, sometimes, 偶发, 偶尔, 随机, 不稳定, 时好时坏
coverage, 覆盖率
fixture, seed, sample, dummy, populate, 种子, 初始数据, 测试数据, 假数据, 填充
lint, eslint, ruff, clippy, static check, static analysis, 静态检查, 代码检查, 代码规范
format, formatter, prettier, gofmt, black, 格式化
indent, indentation, tab, 缩进, 制表符
convention, style, guideline, standard, rule, 规范, 约定, 风格, 规则
naming, camel case, snake case, kebab, 命名, 驼峰, 下划线
pr, prs, pull request, mr, merge request, 合并请求
commit, check in, 提交
main, master, trunk, 主干, 主分支
rebase, 变基
hotfix, patch, 热修复, 紧急修复, 补丁
lockfile, lock file, 锁文件
dependency, dep, package, library, 依赖
upgrade, update, bump, newer, 升级, 更新
downgrade, 降级, 回退
pin, freeze, frozen, lock, 锁定, 冻结, 固定, 封版
generate, codegen, regenerate, stub, 生成
proto, protobuf, grpc
node, nodejs
python, py, python3
go, golang
java, jvm, jdk
postgres, postgresql, pg, psql
mysql, mariadb
mongo, mongodb
elasticsearch, es, opensearch
terraform, tf
kubernetes, k8s, kubectl, kube
ci, jenkins, github actions, gitlab, pipeline, 流水线
queue, mq, broker, kafka, rabbitmq, 消息队列, 队列
consumer, worker, subscriber, 消费者, 消费
backlog, pile up, lag, behind, delay, 积压, 堆积, 落后, 延迟, 滞后
replica, slave, standby, secondary, follower, replication, 从库, 备库, 主从, 只读库
primary, master, leader, 主库
shard, partition, split, 分片, 分表, 分库, 分区
migration, schema change, ddl, alter, 迁移, 表结构
query, sql, select, statement, 查询, 语句
column, field, 字段
table, 表格, 数据表
record, row, entry, 记录
pool, connection pool, 连接池, 连接数
connect, connection, reach, 连接, 连上, 连不上, 不通, 连通
backup, dump, snapshot, 备份
restore, recover, 恢复, 还原
full, fill, exhaust, run out, ran out, used up, no space, max out, saturate, 满了, 占满, 打满, 跑满, 写满, 耗尽, 不足, 不够, 用完, 用光, 爆了, 爆满
disk, drive, filesystem, partition, volume, storage, space, 磁盘, 硬盘, 分区, 空间, 系统盘, 数据盘, 存储
clean, cleanup, clear, prune, purge, reclaim, free up, vacuum, tidy, 清理, 清除, 释放, 回收, 腾出
large, big, huge, oversized, bloat, grow, size, 太大, 过大, 很大, 变大, 膨胀, 体积, 大小
small, shrink, reduce, smaller, trim, 缩小, 减小, 减少, 瘦身
increase, raise, grow, extend, enlarge, expand, resize, 增大, 调大, 扩容, 扩大, 提高, 加大
decrease, lower, reduce, 降低, 调小, 调低
memory, ram, mem, heap, oom, rss, 内存
swap, swapping, 交换分区, 交换, 虚拟内存
cpu, core, processor, load average, 处理器, 负载
gpu, cuda, nvidia, graphics, 显卡, 显存
architecture, arch, arm, arm64, aarch64, x86, amd64, 架构
consume, eat, hog, use up, usage, occupy, 占用, 消耗, 吃掉
spike, surge, peak, high, soar, 飙升, 飙高, 过高, 很高, 暴涨, 高峰
slow, sluggish, lag, laggy, forever, ages, too long, 半天, 很久, 很慢, 太慢, 变慢, 缓慢, 卡顿, 很卡, 耗时
crash, die, dying, dead, kill, panic, segfault, down, fall over, 崩溃, 挂掉, 挂了, 杀掉, 被杀, 宕机, 闪退
hang, hung, stuck, stall, freeze, block, 卡住, 卡死, 阻塞, 夯住, 不动
restart, bounce, crashloop, crash loop, 重启
boot, startup, reboot, autostart, 开机, 自启, 自启动
start, come up, bring up, 启动, 起来, 起不来, 拉起
fail, break, broke, broken, error, wrong, 失败, 报错, 不行, 坏了, 出问题
timeout, time out, times out, timed out, timing out, etimedout, deadline, 超时
expire, expiry, expiration, ttl, valid, lifetime, lapse, 过期, 到期, 失效, 有效, 有效期
renew, rotate, refresh, reissue, 续期, 续签, 轮换, 更换
rotate, rotation, logrotate, 切割, 轮转, 滚动
retain, retention, keep, kept, 保留, 保存, 留存
certificate, cert, tls, ssl, https, certbot, 证书
dns, resolve, resolver, nameserver, hostname, domain, 域名, 解析
firewall, iptables, ufw, firewalld, nftables, security group, 防火墙, 安全组
block, deny, denied, refuse, reject, forbid, forbidden, 拒绝, 挡住, 屏蔽, 拦截, 被墙
ban, forbid, prohibit, disallow, 禁止, 不许, 不准, 不允许, 严禁
bastion, jump, jump host, jumpbox, 堡垒机, 跳板, 跳板机
vpn, wireguard, tailscale, openvpn, tunnel, 隧道
internal, intranet, private, 内网, 内部, 私有
public, internet, external, outside, 公网, 外网
ssh, login, log in, 登录, 登陆, 登不上, 免密
key, publickey, keypair, 密钥, 公钥, 私钥, 免密
secret, credential, password, vault, 密钥, 凭据, 密码
mfa, 2fa, otp, totp, two factor, 双因素, 二次验证, 动态口令
permission, access, rights, privilege, chmod, eacces, 权限
root, sudo, superuser, 提权
read only, readonly, 只读
server, host, machine, box, node, instance, vm, 服务器, 机器, 主机, 节点, 实例
os, operating system, distro, distribution, 操作系统, 发行版
web server, nginx, apache, reverse proxy, 反向代理, 反代
502, bad gateway, upstream, 上游
load balancer, lb, alb, elb, slb, haproxy, 负载均衡
registry, mirror, feed, 镜像源, 私有源, 私服, 软件源, 镜像, 仓库
image, layer, 镜像
bucket, s3, oss, cos, gcs, minio, object storage, 对象存储, 存储桶
region, zone, datacenter, data center, 地域, 区域, 机房, 可用区
cloud, aws, azure, gcp, aliyun, 阿里云, 腾讯云, 云上
monitor, grafana, prometheus, datadog, zabbix, dashboard, observability, 监控, 大盘, 看板
alert, page, pager, pagerduty, alarm, 告警, 报警
incident, outage, postmortem, 事故, 故障, 复盘
log, logging, logger, print, journal, syslog, 日志, 打印
cron, crontab, schedule, timer, job, 定时, 定时任务, 计划任务
timezone, time zone, utc, gmt, tz, 时区, 北京时间, 东八区
clock, ntp, chrony, drift, skew, 时钟, 对时, 校时
float, decimal, double, rounding, precision, 浮点, 小数, 精度
delete, deactivate, close, cancel, 注销, 销户, 删除
mask, redact, anonymize, scrub, 脱敏, 打码, 掩码
sms, text message, 短信
verification code, captcha, otp, 验证码, 校验码
email, mail, smtp, inbox, 邮件, 邮箱, 发信
webhook, callback, 回调, 通知
signature, sign, signing, hmac, 签名, 验签
avatar, profile picture, 头像
thumbnail, resize, 缩略图, 缩放
mobile, ios, android, iphone, 移动端, 安卓, 苹果, 手机
mac, macos, macbook, osx
laptop, local, locally, workstation, 本地, 本机, 笔记本
browser, chrome, firefox, safari, webkit, 浏览器
frontend, front end, ui, web, 前端, 界面
backend, back end, 后端, 服务端
framework, library, 框架, 组件库
legacy, old, deprecated, retire, sunset, 老的, 旧的, 旧版, 遗留, 下线, 废弃
feature flag, flag, toggle, 开关, 特性开关
experiment, ab test, 实验
analytics, warehouse, etl, bi, 数仓, 数据仓库, 分析
spreadsheet, excel, csv, xlsx, 表格
garbled, mojibake, encoding, utf8, charset, unicode, 乱码, 编码
line ending, crlf, lf, newline, eol, 换行, 换行符
duplicate, twice, double, repeat, dedupe, idempotent, 重复, 两次, 幂等, 去重
circular, cycle, cyclic, 循环
race, concurrency, concurrent, 竞态, 并发
rate limit, throttle, 429, quota, qps, 限流, 频率
id, identifier, uuid, primary key, 主键, 编号
message, description, wording, 信息, 说明, 描述
minimum, oldest, lowest, at least, earliest, 最低, 最少, 至少
maximum, exceed, cap, ceiling, at most, 超过, 上限, 最多
unused, stale, dangling, orphan, leftover, old, 无用, 残留, 没用, 闲置
temporary, temp, tmp, 临时
manual, by hand, manually, 手动, 手工
malware, miner, virus, trojan, hack, compromise, intrusion, 挖矿, 木马, 病毒, 入侵, 被黑
attack, brute force, ddos, 攻击, 爆破, 暴力破解
corrupt, damaged, 损坏
zombie, defunct, 僵尸
descriptor, file handle, open files, ulimit, nofile, emfile, 句柄, 描述符
port, bind, listen, eaddrinuse, 端口, 监听
symlink, symbolic link, 软链接, 符号链接
virtualenv, venv, 虚拟环境
kernel, 内核
driver, 驱动
train, training, 训练
model, 模型
store, save, keep, live, locate, 存在, 存放, 放在, 位于
stale, outdated, out of date, obsolete, 过时, 陈旧, 旧的, 滞后
fresh, refresh, latest, up to date, 最新, 刷新
idle, inactive, inactivity, 空闲, 闲置
disconnect, drop, cut off, reset, 断开, 掉线, 中断, 断连
websocket, ws, socket, realtime, real time, 长连接, 实时
packet loss, dropped packet, 丢包
taken, in use, occupied, busy, eaddrinuse, 被占, 占用
evict, vanish, disappear, lose, lost, gone, 淘汰, 驱逐, 丢失, 消失, 不见, 没了
logout, log out, logged out, sign out, signed out, 登出, 退出登录, 掉登录
pull, download, fetch, 拉取, 下载
upload, attach, attachment, 上传, 附件
endpoint, route, url, api, 接口, 路由
error code, status code, 错误码, 状态码
hash, bcrypt, argon2, salt, encrypt, 哈希, 加盐, 加密
admin, back office, backoffice, console, 后台, 管理端, 管理后台
discovery, consul, nacos, eureka, 服务发现, 注册中心
microservice, 微服务
monorepo, workspace, turborepo, lerna, 单仓
shared, common, utility, util, helper, 公共, 共用, 通用, 工具类
submodule, 子模块
hook, husky, precommit, 钩子
tag, version, semver, 版本号, 标签
stash, 暂存
force push, 强推, 强制推送
protect, protected, 保护
cherry pick, backport, 回合, 摘取
squash, 压缩, 合并提交
typecheck, type check, tsc, mypy, pyright, 类型检查
null, nil, undefined, none, npe, 空指针, 空值
exception, throw, raise, catch, 异常, 抛出
assert, assertion, expect, 断言
mock, stub, fake, spy, 打桩, 模拟
snapshot, golden, 快照
debug, debugger, breakpoint, 调试, 断点
profile, profiler, flame graph, pprof, 火焰图, 性能分析
refactor, restructure, rewrite, 重构
comment, docstring, jsdoc, 注释
readme, documentation, docs, 文档, 说明
orm, prisma, sequelize, hibernate, mybatis, sqlalchemy, typeorm
soft delete, 逻辑删除, 软删除
index, indexes, indices, reindex, 索引
foreign key, constraint, 外键, 约束
unique, duplicate key, 唯一
slow query, 慢查询
binlog, wal, redo, 归档日志
failover, promote, switchover, 切换, 故障转移
pagination, paginate, cursor, offset, 分页, 游标
batch, bulk, chunk, 批量, 分批
background, async, asynchronous, 后台, 异步
retry, backoff, attempt, again, 重试, 退避
circuit breaker, fallback, degrade, 熔断, 降级, 兜底
health check, healthz, readiness, liveness, probe, 健康检查, 探活
pending, unschedulable, 调度, 排队
ingress, gateway, 网关, 入口
volume, pvc, mount, 存储卷, 挂载
nfs, smb, samba, cifs, network share, 共享目录, 共享盘, 网盘
iowait, io, iops, 读写
inode, 索引节点
swapfile, swap, 交换文件
selinux, apparmor
executable, exec, 可执行, 执行权限
user, account, useradd, 用户, 账户
group, 用户组, 属组
proxy, http proxy, 代理
ip, address, 地址
subnet, vpc, cidr, range, 网段, 子网
latency, rtt, response time, 延迟, 时延, 响应时间
unresponsive, not responding, 没反应, 无响应, 打不开
blank, white screen, 白屏, 空白
unauthorized, 401, 403, forbidden, 未授权, 无权限, 没权限
500, internal error, 内部错误
503, unavailable, 不可用
504, gateway timeout, 网关超时
413, too large, 过大
cors, cross origin, preflight, 跨域, 预检
install, reinstall, 安装, 重装, 装不了, 装不上
compile, compiler, gcc, clang, toolchain, 编译, 编译器
binary, executable, artifact, 二进制, 制品
interpreter, runtime, 解释器, 运行时
shell, bash, zsh, fish, powershell, 终端
windows, wsl, win32
apk, aab, android, play store, 安卓
app store, testflight, xcode, ios, 苹果
keystore, signing key, 签名文件
push notification, apns, fcm, 推送
font, glyph, 字体
accessibility, a11y, wcag, contrast, 无障碍, 对比度
render, rerender, redraw, 渲染, 重绘
keystroke, typing, 输入, 打字
state, redux, zustand, vuex, pinia, 状态管理
environment variable, env, dotenv, envvar, 环境变量
sandbox, 沙箱, 沙盒
same, identical, consistent, 一致, 相同, 统一
mismatch, differ, inconsistent, incorrect, inaccurate, 不一致, 不对, 不准, 对不上
lowercase, lower case, 小写
uppercase, upper case, capital, 大写
quote, quotation, 引号
semicolon, 分号
hardware, spec, 硬件, 配置
printer, 打印机
camera, 摄像头, 相机
bluetooth, ble, 蓝牙
wifi, wireless, wlan, 无线
router, switch, 路由器, 交换机
flash, burn, 烧录, 刷机
dataset, corpus, 数据集, 语料
notebook, jupyter
spam, junk, 垃圾邮件
bounce, undeliverable, 退信
unzip, extract, unpack, 解压
transfer, rsync, scp, sftp, ftp, 传输, 拷贝
config, configuration, conf, cfg
database, db, dbs, 数据库, 库表
vulnerability, cve, exploit, 漏洞
reboot, power cycle, 重启
rollback, roll back, revert, undo, 回滚, 撤销, 回退
canary, gradual, 灰度, 放量
deadlock, 死锁
transaction, 事务
cluster, 集群
tenant, 租户
enum, enumeration, 枚举
process, pid, 进程
leak, 泄漏, 泄露
bandwidth, traffic, 带宽, 流量
network, 网络
downtime, maintenance, 停机, 维护
local, localhost, dev, development, 本地, 开发环境
fake, dummy, mock, 假数据, 造数据
antd, ant design
open files, too many open, emfile, 句柄
too many connections, max connections, 连接数
out of memory, oom, oomkilled, 内存溢出, 内存不足
no space, enospc, disk full, 没空间
permission denied, eacces, eperm, 没权限
refused, econnrefused, unreachable, 连不上, 拒绝连接`;
