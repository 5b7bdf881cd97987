/** Words that any message may have. Memories are too few to show how common they are. */
export const EVERYDAY = `
accident accidentally account across ago ahead algorithm anybody anymore anyone app apparently
array base based before behind believe bit block blow book calculate call care case cause chance
check class code colleague complain compute condition convert correct couple course currently data
day deal describe draw during earlier early element end exactly example exist expect explain fact
far feel figure file fix folks full function generate getting going gone gonna guess guy hand
handle hard hear hello hi high hold hope huge idea implement important include inside issue itself
keeps kindly language last late lately later learn left line list long looks loop low matter mean
message method mind mine minute mode moment month morning move name near needs nice night normal
notice number odd ok okay old open parse people per person piece plan plenty pretty print probably
problem project provide question quick quickly read ready real reason recently recommend remind
request rest result return run second send sentence side simplify snippet soon sort sound start
step stop straight strange string stuck suddenly suggest supposed tail talk task teach text thanks
think time tiny today tomorrow ton tonight top total translate treat type understand user usual
value variable wait wanna week weird whenever wish wonder word worry year yes yesterday yourself
帮我 帮忙 看下 看一下 查下 查一下 一遍 今天 明天 昨天 昨晚 最近 刚才 刚刚 早上 时间 最后 开始 老是
经常 突然 居然 竟然 莫名其妙 感觉 怀疑 估计 大概 稍微 特别 有人 大家 同事 反映 解释 介绍 意思 建议
例子 思路 原因 结果 事情 代码 函数 变量 文件 项目 数据 这段 这条 这批 这周 这里 那边 要不要 行不行
不行 不要 不会 不能 不了 没有 还有 一条 几天 半天 考虑 名字 打开 运行 执行 检查 继续 重新 谢谢 你好
判断 计算 转换 生成 打印 模式 元素 推荐 算法 用户 请求 系统 业务 页面 新的 一台 操作 优化`;
