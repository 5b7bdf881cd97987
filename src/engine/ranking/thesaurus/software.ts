/**
 * Words of software that people use for one another, a group to a line. A question is seldom in
 * the words of its answer, or even in its language.
 */
export const SOFTWARE = `
add, insert, append, inject, attach, 添加, 增加, 新增, 加入, 加上, 插入, 加, 注入, 追加, 插
create, new, generate, produce, scaffold, 创建, 新建, 生成, 建立, 产生, 创立
delete, remove, drop, erase, rid, strip, uninstall, purge, wipe, 删除, 移除, 去掉, 去除, 删掉, 清除, 卸载, 清空, 删
change, modify, edit, update, alter, tweak, adjust, rename, 修改, 更改, 改变, 编辑, 调整, 改成, 改, 改掉, 改为, 改名, 重命名
customize, custom, own, override, personalize, 自定义, 定制, 自己, 个性化, 自定
replace, swap, override, substitute, overwrite, 替换, 覆盖, 换成, 换掉, 重写, 更换, 替代, 取代, 换
show, display, appear, render, visible, shown, 显示, 展示, 呈现, 展现
hide, disable, off, hidden, suppress, invisible, disappear, vanish, 隐藏, 禁用, 关闭, 关掉, 停用, 屏蔽, 消失, 不显示, 取消, 藏
enable, activate, turn on, switch on, 启用, 开启, 打开, 激活
search, find, query, lookup, look up, 搜索, 查找, 查询, 检索, 搜, 查, 搜到, 搜出
get, fetch, retrieve, load, read, pull, obtain, grab, 获取, 读取, 加载, 拉取, 拿到, 取得, 请求, 抓取, 载入, 读, 拉
list, enumerate, collect, gather, listing, 列出, 列表, 清单, 收集, 汇总, 罗列
save, store, persist, 保存, 存储, 储存, 存放, 持久化
copy, duplicate, clone, 复制, 拷贝
import, include, embed, inclusion, 导入, 引入, 包含, 嵌入, 引用, 导进, 内嵌, 嵌
export, 导出
ignore, skip, exclude, omit, bypass, leave out, 忽略, 跳过, 排除, 略过, 绕过, 剔除
start, launch, run, execute, boot, startup, spin up, 启动, 运行, 执行, 跑, 开机
stop, halt, shutdown, terminate, kill, exit, quit, abort, 停止, 终止, 停机, 关机, 退出, 中止
install, setup, installation, 安装, 装, 装好, 装上
initialize, init, scaffold, bootstrap, wizard, boilerplate, starter, 初始化, 搭建, 脚手架, 向导
configure, config, setting, option, configuration, preference, 配置, 设置, 设定, 选项, 配, 配置项
build, built, compile, bundle, 构建, 打包, 编译
deploy, publish, host, release, go live, deployment, ship, online, rollout, 部署, 发布, 上线, 托管, 上架, 投产
distribute, publish, share, 分发, 发布, 分享, 共享
upgrade, migrate, migration, move, 升级, 迁移, 搬, 升到, 迁到, 迁入, 搬家, 移植
integrate, connect, hook up, 集成, 接入, 对接, 连接
check, verify, validate, test, detect, determine, 检查, 验证, 校验, 检测, 测试, 判断, 核对
switch, toggle, 切换, 开关
redirect, navigate, jump, 跳转, 重定向, 导航, 跳到, 转到, 跳
rewrite, map, mapping, remap, alias, 重写, 映射, 别名
collapse, fold, collapsible, expand, unfold, accordion, 折叠, 收起, 展开, 收缩, 收合
highlight, emphasize, 高亮, 突出, 强调, 加亮, 着色
sort, order, 排序, 顺序
filter, 过滤, 筛选
escape, literal, verbatim, raw, 转义, 原样, 字面
error, fail, failure, crash, exception, fault, 错误, 报错, 失败, 异常, 出错, 故障, 崩溃, 挂了, 挂掉
broken, dead, invalid, 404, not found, 失效, 无效, 死链, 损坏, 坏链, 断链
issue, bug, problem, ticket, 问题, 缺陷, 工单
fix, repair, resolve, troubleshoot, 修复, 解决, 排查
fast, speed, performance, slow, quick, latency, optimize, 性能, 速度, 快, 慢, 延迟, 加速, 提速, 卡顿, 优化
limit, quota, maximum, max, 限制, 上限, 配额, 最多, 最大
require, need, prerequisite, requirement, minimum, 要求, 前置, 前提, 最低, 必备, 先决
difference, compare, versus, vs, alternative, 区别, 对比, 比较, 差异, 相比, 差别
use case, suitable, good for, scenario, 场景, 适合, 适用, 用途
login, sign in, log in, authenticate, auth, sign on, sso, 登录, 登陆, 认证, 鉴权, 身份验证
password, credential, secret, token, api key, passphrase, 密码, 凭证, 密钥, 口令, 令牌, 秘钥, 凭据
permission, privilege, authorize, role, 权限, 授权, 角色
user, account, visitor, reader, 用户, 账号, 账户, 访客, 读者
team, member, people, staff, maintainer, contributor, colleague, coworker, author, 团队, 成员, 人员, 贡献者, 同事, 作者
folder, directory, dir, 文件夹, 目录
file, 文件
page, article, post, 页面, 文章, 网页, 页
documentation, doc, manual, 文档, 手册
site, website, 站点, 网站, 全站, 整站, 官网
url, address, path, route, uri, permalink, slug, 网址, 地址, 路径, 路由
link, hyperlink, 链接, 超链接
image, picture, photo, img, screenshot, pic, graphic, illustration, 图片, 图像, 插图, 照片, 截图, 配图, 图
icon, logo, favicon, 图标, 徽标
asset, resource, static, attachment, media, 资源, 静态, 附件, 素材, 媒体
title, heading, headline, subtitle, subheading, 标题, 题目
label, tag, badge, pill, chip, 标签, 徽章, 徽标, 标记, 角标, 标识, 标注
outline, table of contents, toc, 大纲, 目录
menu, navigation, nav, navbar, top bar, menu bar, 菜单, 导航, 顶栏, 导航栏, 菜单栏
top, header, 顶部, 顶栏, 页眉, 上方, 开头, 头部, 顶端, 最上, 页头
bottom, footer, underneath, beneath, 底部, 页脚, 底下, 下面, 末尾, 下方, 底端, 页尾, 最下, 结尾, 文末
side, sidebar, left, 侧边, 侧栏, 左侧, 左边, 边栏, 侧边栏
aside, right side, 右侧, 右边
previous, prev, back, preceding, 上一, 前一, 上页
next, forward, 下一, 后一, 下页
home, homepage, landing, front page, start page, 首页, 主页, 落地页, 着陆页, 欢迎页
button, cta, call to action, 按钮, 按键
dialog, modal, popup, overlay, 弹窗, 对话框, 模态, 弹框, 浮层
box, container, callout, panel, admonition, 容器, 框, 面板, 提示框, 区块
color, colour, palette, accent, tint, hue, 颜色, 色调, 配色, 色彩, 主色, 色
style, css, stylesheet, styling, 样式, 美化, 风格
theme, skin, appearance, look, 主题, 皮肤, 外观, 换肤
dark, night, 深色, 暗色, 暗黑, 夜间, 黑暗, 暗夜, 夜晚, 深浅, 明暗, 黑夜
font, typeface, typography, 字体, 字型, 字号
animation, transition, animate, fade, 动画, 过渡, 动效, 特效
text, wording, label, caption, 文本, 文字, 文案, 字样, 措辞
language, locale, i18n, translate, translation, multilingual, internationalization, english, chinese, localize, bilingual, 语言, 国际化, 翻译, 本地化, 中文, 英文, 语种, 双语, 多语言, 汉化, 多国
code, snippet, 代码, 片段
example, sample, demo, 示例, 例子, 样例, 演示
formula, equation, math, latex, tex, 公式, 方程, 数学
parameter, argument, flag, param, option, 参数, 选项
command, cli, terminal, shell, command line, console, 命令, 终端, 命令行, 控制台
script, 脚本
javascript, js
typescript, ts
markdown, md
api, endpoint, interface, 接口
plugin, extension, addon, 插件, 扩展
library, package, dependency, module, lib, 库, 依赖, 模块, 类库, 软件包, 包
component, widget, 组件, 控件
repository, repo, 仓库
server, backend, server side, 服务器, 服务端, 后端, 后台, 服务器端
client, browser, frontend, client side, 客户端, 浏览器, 前端
remote, external, outside, third party, 远程, 外部, 第三方
local, offline, 本地, 离线
environment, env, 环境
variable, var, placeholder, 变量, 占位符
metadata, meta, front matter, 元数据, 元信息
cache, 缓存
statistics, stats, analytics, tracking, telemetry, 统计, 分析, 埋点, 访问量
status, state, 状态
time, date, timestamp, datetime, 时间, 日期, 时间戳, 时刻
last, latest, recent, newest, 最后, 最近, 最新, 上次
version, release, 版本
multiple, several, many, multi, bulk, batch, 多个, 多种, 批量, 很多, 多套
single, specific, particular, individual, certain, per, 单个, 单独, 特定, 某, 某个, 某些, 某一, 个别, 指定, 单篇
global, everywhere, site wide, app wide, 全局, 全站, 整个, 整站, 统一
empty, blank, bare, 空白, 清空
default, builtin, stock, out of the box, 默认, 内置, 自带, 缺省, 预设, 原生
group, section, category, 分组, 分类, 栏目
ad, advert, advertisement, advertise, monetize, 广告, 推广, 变现
email, mail, 邮件, 邮箱
notify, notification, message, 通知, 消息
getting started, quickstart, beginner, first time, tutorial, newbie, get started, 入门, 上手, 新手, 开始, 第一次, 教程, 初学, 小白, 起步
introduction, overview, intro, explanation, 介绍, 简介, 概述, 概览, 概况
step, procedure, workflow, process, 步骤, 流程
output, result, artifact, dist, 输出, 产物, 结果, 生成物
source, origin, 来源, 源码, 源文件
development, dev, debug, 开发, 调试
production, prod, live, 生产, 线上, 正式
preview, 预览
upload, 上传
download, 下载
send, push, submit, commit, 发送, 推送, 提交
refresh, reload, hot reload, hmr, 刷新, 重载, 热更新, 热重载
update, modified, 更新, 改动, 变更
watch, listen, subscribe, observe, 监听, 监视, 订阅, 侦听
register, sign up, 注册
extend, inherit, 扩展, 继承, 拓展, 二次开发
compatible, compatibility, 兼容
convert, transform, 转换, 转成, 转化
merge, combine, 合并, 组合
nest, level, depth, deep, hierarchy, 嵌套, 层级, 深度, 多级, 层次, 二级, 三级, 几级
prefix, 前缀
suffix, extension, ending, 后缀, 扩展名
subpath, subdirectory, subfolder, base path, 子路径, 子目录, 二级目录, 根路径, 基础路径
domain, hostname, 域名
template, 模板, 模版
layout, 布局, 排版, 版式
tab, 选项卡, 页签, 标签页
dropdown, submenu, flyout, 下拉, 子菜单, 二级菜单
table, grid, 表格
row, line, 行
field, property, attribute, 字段, 属性
note, tip, hint, notice, caution, 提示, 注意, 备注, 提醒
comment, 注释, 评论
description, summary, excerpt, abstract, blurb, teaser, 描述, 摘要, 简介, 概要
avatar, profile, portrait, headshot, 头像
copyright, license, legal, licence, 版权, 许可, 备案, 协议, 声明
dynamic, programmatic, 动态
lazy, defer, on demand, 懒加载, 延迟, 按需, 惰性
hook, callback, lifecycle, 钩子, 回调, 生命周期
function, method, helper, 函数, 方法
type, typing, 类型
data, 数据
index, 索引
render, 渲染
mobile, phone, responsive, tablet, 手机, 移动端, 平板, 小屏
reuse, reusable, partial, shared, 复用, 重用, 共用, 公用
write, written, wrote, 编写, 书写, 撰写, 写入
keep, kept, preserve, retain, remember, 保留, 保持, 记住
choose, select, pick, chosen, choice, 选择, 选中, 挑选
define, declare, specify, 定义, 声明, 指定
call, invoke, trigger, 调用, 触发
access, visit, 访问
allow, permit, allowlist, whitelist, 允许, 放行, 白名单
deny, block, forbid, reject, refuse, blacklist, 拒绝, 禁止, 拦截, 黑名单
avoid, prevent, 避免, 防止, 阻止
missing, absent, lost, undefined, 缺失, 缺少, 丢失, 找不到, 不见
parse, interpret, resolve, 解析
split, separate, divide, 拆分, 分开, 分割, 划分, 独立
compress, minify, gzip, zip, 压缩
wrap, enclose, surround, 包裹, 包装, 封装
reset, 重置, 复位
retry, reconnect, 重试, 重连
pause, suspend, 暂停, 挂起
sync, synchronize, replicate, 同步
async, asynchronous, await, 异步
automatic, auto, automate, 自动
manually, 手动, 手工
conditional, condition, 条件
loop, iterate, repeat, 循环, 遍历, 迭代
count, counter, total, 计数, 总数, 数量
number, numeric, integer, 数字, 编号, 序号
size, width, height, dimension, 大小, 尺寸, 宽度, 高度, 体积
position, location, placement, 位置
name, 名称, 名字, 命名
format, syntax, notation, 格式, 语法, 写法
structure, tree, organize, 结构, 组织
root, 根目录
entry, entry point, 入口
relative, 相对
absolute, 绝对
internal, 内部, 站内
external, outbound, 外链, 站外
public, 公共, 公开
private, 私有, 私密
current, active, 当前, 激活, 活动
old, legacy, outdated, deprecated, obsolete, 旧版, 老版, 废弃, 弃用, 过时
experimental, beta, unstable, alpha, 实验, 测试版
breaking change, incompatible, 不兼容, 破坏性
changelog, release notes, history, 更新日志, 历史
feature, capability, 特性, 特点, 特色, 亮点
advantage, benefit, 优点, 优势, 好处
drawback, limitation, downside, caveat, tradeoff, 缺点, 局限, 代价
project, workspace, 项目, 工程
application, app, 应用
content, body, 正文, 内容
blog, 博客, 博文
archive, 归档, 存档
draft, unpublished, 草稿
contribute, pull request, suggest, 贡献, 建议
typo, mistake, misspelling, 错别字, 错字, 笔误, 纠错
editor, ide, vscode, 编辑器
autocomplete, completion, intellisense, 补全, 智能提示, 代码提示
lint, linter, 代码检查
branch, 分支
diff, patch, 差异, 补丁
conflict, collision, clash, 冲突, 占用
ci, pipeline, continuous integration, workflow, 流水线, 持续集成, 工作流
platform, provider, vendor, 平台, 服务商, 提供商, 厂商
thread, worker, 线程
concurrent, parallel, 并发, 并行
job, task, 任务, 作业
event, 事件
request, 请求
response, reply, 响应, 返回
header, 请求头, 响应头, 标头
cors, cross origin, 跨域
session, cookie, 会话
runtime, 运行时
instance, 实例
object, 对象
array, 数组
string, 字符串
regex, regexp, regular expression, 正则
pattern, glob, wildcard, 通配符, 匹配
expression, interpolation, 表达式, 插值
brace, bracket, curly, mustache, 括号, 花括号
dash, hyphen, 横线, 虚线, 连字符
directive, 指令
slot, 插槽
class, class name, 类名
element, dom, 元素
hash, fingerprint, checksum, digest, 哈希, 指纹, 散列
encoding, charset, garbled, 编码, 乱码, 字符集
inline, 内联, 行内
interactive, reactive, clickable, 交互, 互动, 响应式
click, tap, 点击, 单击
hover, tooltip, mouse over, 悬停, 悬浮
scroll, 滚动
keyboard, shortcut, hotkey, 快捷键, 键盘
focus, blur, 聚焦, 焦点, 模糊
form, input, 表单, 输入
checkbox, task list, todo, checklist, 复选框, 勾选, 待办
card, tile, 卡片
banner, hero, splash, 横幅, 头图
slogan, tagline, motto, 标语, 口号
brand, 品牌
background, 背景
gradient, 渐变
light, 浅色, 亮色
arrow, 箭头
anchor, deep link, 锚点
footnote, citation, 脚注, 尾注
emoji, emoticon, smiley, 表情
chart, diagram, graph, plot, 图表, 曲线
video, movie, 视频
audio, sound, 音频, 声音
detail, spoiler, 详情, 细节
pagination, pager, paging, 分页, 翻页
social, 社交, 社媒
sponsor, donate, 赞助, 捐赠, 打赏
keyword, 关键词, 关键字
full text, 全文
fuzzy, approximate, 模糊
seo, search engine, 搜索引擎, 收录
crawler, spider, crawl, robot, 爬虫, 抓取, 蜘蛛
sitemap, 站点地图, 网站地图
accessibility, a11y, screen reader, aria, 无障碍
rtl, right to left, 从右到左, 从右往左, 从右向左
ssr, server side rendering, prerender, 服务端渲染, 预渲染
ssg, static site generator, 静态站点, 静态网站
spa, single page application, 单页应用
mpa, multi page, 多页应用, 多页面
cms, content management, 内容管理
cdn, content delivery, 内容分发
ai, llm, assistant, chatbot, 人工智能, 大模型, 助手, 机器人
zero, none, 零, 不带, 不含
mode, 模式
mock, stub, fake, 模拟`;
