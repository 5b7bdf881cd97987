/** What questions are made of, whatever they ask about. */
export const FILLERS = `
a about after all also am an and any anything are as at be because been being but by can cannot could
d did do does doesn doing don for from got had has have how i if in instead into is isn it its just
let like ll m make me much my no not of on or our please re s shall should so some someone something
still such t than that the their them then there these they this those to us ve very want was way we
were what when where whether which while who why will with without won would you your
的 地 得 了 着 过 吗 呢 吧 啊 呀 么 是 在 有 和 与 或 及 把 被 让 给 对 从 到 向 就 都 也 还 又 才 很 太 能 会 要 想 该 可
我 你 它 他 这 那 哪 些 个 一 里 上 下 中 时 后 不 没 做 用 来 去 成 为 啥 咋 请 样 只 说 带
怎么 怎样 怎么样 怎么办 如何 什么 为什么 为何 哪些 哪里 哪个 哪儿 多少 是否 能否 能不能 可不可以 是不是 有没有 会不会
可以 能够 需要 应该 想要 希望 请问 不想 我们 你们 我的 这个 那个 这些 那些 这种 这样 这么 一个 一下 一些 一点 有些
它们 他们 只想 时候 之后 以后 里面 的话 然后 但是 或者 还是 以及 因为 所以 如果 已经 办法 进行 东西 干什么 干嘛`;

/** Words that say little of a question's subject, however rare they are in the documents. */
export const VAGUE = `
able actually add always another between big change come create different display each entire even every
find first get give go good happen help here keep kind know little look many more need new now off one only
other out over own point possible put really right same see set show small take thing through try turn
two up use whole work write
添加 增加 加上 修改 改成 更改 显示 展示 创建 使用 设置 配置 实现 提供 支持 处理 导致 出现 看到 找到 拿到 得到
知道 觉得 发现 做成 变成 自己 自动 直接 同时 两个 几个 一种 一份 一块 一段 一套 一篇 每个 所有 全部 整个 其他
别的 不同 一样 完全 比较 非常 现在 以前 原来 任何 内容 情况 方法 方式 功能 问题 出来 起来 过来`;

/**
 * Words of software and its upkeep that people use for one another, a group to a line. A question
 * is seldom in the words of its answer, or even in its language.
 */
export const SYNONYMS = `
add, insert, append, 添加, 增加, 新增, 加入, 加上, 插入, 加
create, new, generate, produce, scaffold, 创建, 新建, 生成, 建立
delete, remove, drop, erase, rid, strip, 删除, 移除, 去掉, 去除, 删掉, 清除
change, modify, edit, update, alter, 修改, 更改, 改变, 编辑, 调整, 改成, 改
customize, custom, own, override, 自定义, 定制, 自己
replace, swap, override, substitute, overwrite, 替换, 覆盖, 换成, 换掉, 重写
show, display, appear, render, visible, 显示, 展示, 呈现, 展现
hide, disable, off, hidden, 隐藏, 禁用, 关闭, 关掉, 停用
enable, activate, 启用, 开启, 打开
search, find, query, lookup, 搜索, 查找, 查询, 检索, 搜
get, fetch, retrieve, load, read, pull, obtain, 获取, 读取, 加载, 拉取, 拿到, 取得, 请求
list, enumerate, 列出, 列表, 清单
save, store, persist, 保存, 存储, 储存
copy, duplicate, clone, 复制, 拷贝
import, include, embed, 导入, 引入, 包含, 嵌入, 引用
export, 导出
ignore, skip, exclude, omit, bypass, 忽略, 跳过, 排除
start, launch, run, execute, 启动, 运行, 执行, 跑
stop, halt, shutdown, terminate, kill, 停止, 终止, 停机, 关机
restart, reboot, 重启
install, setup, installation, 安装, 装
initialize, init, scaffold, bootstrap, 初始化, 搭建, 脚手架
configure, config, setting, option, configuration, 配置, 设置, 设定, 选项, 配
build, built, compile, bundle, 构建, 打包, 编译
deploy, publish, host, release, go live, 部署, 发布, 上线, 托管
distribute, publish, share, 分发, 发布, 分享, 共享
upgrade, migrate, migration, move, 升级, 迁移, 搬
rollback, revert, undo, restore, recover, 回滚, 回退, 撤销, 恢复, 还原
backup, snapshot, 备份, 快照
integrate, connect, hook up, 集成, 接入, 对接, 连接
check, verify, validate, test, 检查, 验证, 校验, 检测, 测试
switch, toggle, 切换, 开关
redirect, navigate, jump, 跳转, 重定向, 导航
rewrite, map, mapping, 重写, 映射
collapse, fold, collapsible, expand, 折叠, 收起, 展开
highlight, emphasize, 高亮, 突出, 强调
sort, order, 排序, 顺序
filter, 过滤, 筛选
escape, literal, verbatim, raw, 转义, 原样
error, fail, failure, crash, exception, fault, 错误, 报错, 失败, 异常, 出错, 故障
broken, dead, invalid, 失效, 无效, 死链, 损坏
alarm, alert, warning, 告警, 报警, 警告, 警报
issue, bug, problem, ticket, 问题, 缺陷, 工单
fix, repair, resolve, troubleshoot, 修复, 解决, 排查
fast, speed, performance, slow, quick, latency, 性能, 速度, 快, 慢, 延迟
limit, quota, maximum, max, 限制, 上限, 配额, 最多, 最大
require, need, prerequisite, requirement, 要求, 前置, 前提
difference, compare, versus, vs, 区别, 对比, 比较, 差异
use case, suitable, good for, scenario, 场景, 适合, 适用, 用途
login, sign in, log in, authenticate, auth, 登录, 登陆, 认证, 鉴权
password, credential, secret, token, 密码, 凭证, 密钥, 口令, 令牌
permission, privilege, authorize, role, 权限, 授权, 角色
user, account, visitor, reader, 用户, 账号, 账户, 访客, 读者
team, member, people, staff, maintainer, contributor, 团队, 成员, 人员, 贡献者
folder, directory, dir, 文件夹, 目录
file, 文件
page, article, post, 页面, 文章, 网页, 页
documentation, doc, manual, 文档, 手册
site, website, 站点, 网站, 全站
url, address, path, route, 网址, 地址, 路径, 路由
link, hyperlink, 链接, 超链接
image, picture, photo, img, screenshot, 图片, 图像, 插图, 照片, 截图
icon, logo, 图标, 徽标
asset, resource, static, 资源, 静态
title, heading, headline, 标题
label, tag, badge, 标签, 徽章, 徽标, 标记
outline, table of contents, toc, 大纲, 目录
menu, navigation, nav, navbar, 菜单, 导航
top, header, 顶部, 顶栏, 页眉, 上方, 开头, 头部
bottom, footer, 底部, 页脚, 底下, 下面, 末尾, 下方
side, sidebar, left, 侧边, 侧栏, 左侧, 左边
aside, right side, 右侧, 右边
previous, prev, back, 上一
next, forward, 下一
home, homepage, landing, front page, 首页, 主页
button, 按钮
dialog, modal, popup, 弹窗, 对话框, 模态
box, container, callout, panel, 容器, 框, 面板
color, colour, 颜色, 色调, 配色, 色彩, 主色, 色
style, css, stylesheet, 样式
theme, skin, appearance, look, 主题, 皮肤, 外观
dark, night, 深色, 暗色, 暗黑, 夜间, 黑暗
font, typeface, 字体
animation, transition, 动画, 过渡, 动效
text, wording, label, 文本, 文字, 文案
language, locale, i18n, translate, translation, multilingual, internationalization, english, chinese, 语言, 国际化, 翻译, 本地化, 中文, 英文, 语种, 双语
code, snippet, 代码, 片段
example, sample, demo, 示例, 例子, 样例, 演示
formula, equation, math, latex, 公式, 方程, 数学
parameter, argument, flag, param, option, 参数, 选项
command, cli, terminal, shell, 命令, 终端
script, 脚本
javascript, js
typescript, ts
markdown, md
api, endpoint, interface, 接口
plugin, extension, addon, 插件, 扩展
library, package, dependency, module, 库, 依赖, 模块
component, widget, 组件, 控件
repository, repo, 仓库
database, db, 数据库
server, backend, 服务器, 服务端, 后端, 后台
client, browser, frontend, 客户端, 浏览器, 前端
remote, external, outside, third party, 远程, 外部, 第三方
local, offline, 本地, 离线
environment, env, 环境
variable, var, 变量
metadata, meta, front matter, 元数据, 元信息
cache, 缓存
log, 日志
monitor, metric, 监控, 指标
statistics, stats, analytics, 统计, 分析
status, state, 状态
time, date, timestamp, 时间, 日期
last, latest, recent, 最后, 最近, 最新
version, release, 版本
multiple, several, many, 多个, 多种, 批量, 很多
single, specific, particular, individual, certain, per, 单个, 单独, 特定, 某
global, everywhere, 全局, 全站, 整个
empty, blank, 空白
default, builtin, stock, 默认, 内置, 自带
group, section, category, 分组, 分类, 栏目
ad, advert, advertisement, 广告
email, mail, 邮件, 邮箱
notify, notification, message, 通知, 消息
network, 网络
port, 端口
certificate, cert, tls, ssl, 证书
disk, storage, 磁盘, 硬盘
memory, ram, 内存
device, equipment, 设备
firmware, 固件
getting started, quickstart, beginner, first time, tutorial, 入门, 上手, 新手, 开始, 第一次, 教程
introduction, overview, 介绍, 简介, 概述, 概览
step, procedure, workflow, process, 步骤, 流程
output, result, artifact, dist, 输出, 产物, 结果
source, origin, 来源, 源码, 源文件
development, dev, debug, 开发, 调试
production, prod, live, 生产, 线上, 正式
preview, 预览
upload, 上传
download, 下载
send, push, submit, commit, 发送, 推送, 提交
refresh, reload, 刷新, 重载
update, modified, 更新, 改动, 变更
watch, listen, 监听, 监视
register, sign up, 注册
extend, inherit, 扩展, 继承
compatible, compatibility, 兼容
convert, transform, 转换, 转成, 转化
merge, combine, 合并, 组合
nest, level, depth, deep, hierarchy, 嵌套, 层级, 深度, 多级
prefix, 前缀
suffix, extension, ending, 后缀, 扩展名
subpath, subdirectory, subfolder, base path, 子路径, 子目录
domain, hostname, 域名
template, 模板, 模版
layout, 布局, 排版, 版式
tab, 选项卡, 页签, 标签页
dropdown, submenu, flyout, 下拉, 子菜单
table, grid, 表格
row, line, 行
field, property, attribute, 字段, 属性
note, tip, hint, notice, 提示, 注意, 备注
comment, 注释, 评论
description, summary, excerpt, 描述, 摘要, 简介
avatar, profile, portrait, 头像
copyright, license, legal, 版权, 许可, 备案
dynamic, programmatic, 动态
lazy, defer, 懒加载, 延迟
hook, callback, 钩子, 回调
function, method, helper, 函数, 方法
type, typing, 类型
data, 数据
index, 索引
render, 渲染
mobile, phone, 手机, 移动端
timeout, expire, 超时, 过期
schedule, cron, periodic, 定时, 周期
security, secure, encrypt, 安全, 加密
proxy, gateway, 代理, 网关
price, cost, billing, fee, 价格, 费用, 计费`;
