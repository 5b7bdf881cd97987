/** Words that only tend to come up together, so that one is weak evidence of another. */
export const NEIGHBOURS = `
database, db, postgres, postgresql, mysql, sqlite, mongodb, sql, psql, 数据库
cache, redis, memcached, 缓存
container, docker, kubernetes, k8s, pod, helm, compose, podman, 容器
os, distro, linux, ubuntu, debian, centos, rocky, rhel, alpine, fedora, 操作系统, 发行版, 麒麟
package, dependency, install, npm, pnpm, yarn, pip, poetry, uv, cargo, maven, apt, yum, dnf, apk, brew, 依赖, 安装, 包管理
test, jest, vitest, pytest, junit, mocha, 测试, 单测
build, compile, webpack, vite, gradle, cmake, tsc, makefile, 构建, 编译, 打包
python, pip, django, flask, pytest, poetry
node, javascript, npm, typescript
java, spring, maven, gradle, tomcat
rust, cargo, crate
service, daemon, systemd, systemctl, unit, supervisor, 服务
git, commit, branch, merge, rebase, push, repo, 提交, 分支, 合并
auth, login, jwt, oauth, token, session, sso, cookie, 登录, 令牌, 认证
network, dns, ping, packet, route, tcp, ip, mtu, 网络, 丢包
security, vulnerability, cve, xss, csrf, injection, 安全, 漏洞
frontend, ui, react, vue, angular, component, css, tailwind, 前端, 组件
translation, locale, i18n, string, german, french, japanese, spanish, 翻译, 文案
website, site, nginx, http, page, 网站, 页面
time, clock, date, timestamp, timezone, 时间, 时钟, 日期
video, ffmpeg, transcode, encode, 视频, 转码
lock, block, deadlock, wait, 锁表, 阻塞, 等待
retention, retain, purge, delete, archive, expire, 保留, 删除, 归档, 过期
error, exception, sentry, stack trace, 异常, 报错
config, env, environment variable, dotenv, yaml, 配置, 环境变量
api, rest, graphql, openapi, swagger, endpoint, 接口
export, download, 导出, 下载
disk, df, du, inode, lvm, full, 磁盘, 满了
memory, oom, leak, swap, heap, gc, 内存, 泄漏
email, dkim, spf, dmarc, mailhog, sendgrid, ses, postfix, 邮件
search, elasticsearch, solr, lucene, algolia, meilisearch, 搜索
log, loki, kibana, splunk, elk, fluentd, 日志
trace, jaeger, opentelemetry, zipkin, skywalking, 链路
infrastructure, terraform, ansible, pulumi, provision, 基础设施
deploy, argo, argocd, helm, gitops, 部署
cdn, cloudflare, cloudfront, cache, purge, 缓存
password, 1password, bitwarden, vault, kms, sops, 密码
sso, okta, keycloak, ldap, saml, oidc, 单点登录
migration, flyway, liquibase, alembic, schema, 迁移
job, celery, sidekiq, airflow, queue, 任务
payment, stripe, alipay, refund, invoice, billing, 支付, 支付宝
slow, performance, bottleneck, iowait, timeout, 性能, 瓶颈
date, time, format, dayjs, moment, iso, 日期
sudo, permission, denied, root, 权限
image, photo, avatar, thumbnail, upload, 图片, 头像
document, pdf, docx, print, 文档
dashboard, metric, alert, monitor, 监控, 告警`;
