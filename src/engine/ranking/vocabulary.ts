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
again against almost along already although around away bad best better both certain completely down easy
either else enough ever everything except few fine great however leave less lot maybe might most must myself
never nothing often once part place properly quite rather say seem simple simply since somehow somewhere stay
stuff sure tell though three together too totally under until well wrong yet
添加 增加 加上 修改 改成 更改 显示 展示 创建 使用 设置 配置 实现 提供 支持 处理 导致 出现 看到 找到 拿到 得到
知道 觉得 发现 做成 变成 自己 自动 直接 同时 两个 几个 一种 一份 一块 一段 一套 一篇 每个 所有 全部 整个 其他
别的 不同 一样 完全 比较 非常 现在 以前 原来 任何 内容 情况 方法 方式 功能 问题 出来 起来 过来
发生 成为 作为 放到 放在 放进 弄成 搞定 用到 看看 试试 告诉 打算 简单 容易 方便 正常 到底 究竟 总是 一直
每次 有点 好像 可能 应当 必须 另外 另一 别人 人家 地方 部分 那种 那段 相同 之间 中间 上面 后面 前面 旁边`;
