/** Words of teams, calendars and business, a group of synonyms to a line. */
export const OFFICE = `
review, reviewer, approve, approval, sign off, 评审, 审核, 审批, 批准, 审查
owner, own, ownership, responsible, maintain, maintainer, contact, charge, ask, 负责, 负责人, 归属, 联系, 对接人, 属主
on call, oncall, duty, rota, 值班
nightly, night, overnight, midnight, 凌晨, 夜里, 夜间, 半夜, 晚上, 每晚
morning, 早上, 上午, 早晨
afternoon, evening, pm, 下午, 傍晚, 晚上
daily, day, 每天, 每日
weekly, week, 每周, 星期, 礼拜
monthly, month, 每月, 月初, 月底, 个月
yearly, annual, year, 每年, 年度
quarter, quarterly, 季度
hour, hourly, 小时
minute, 分钟
weekend, saturday, sunday, 周末, 周六, 周日
monday, 周一, 星期一, 礼拜一
tuesday, 周二, 星期二, 礼拜二
wednesday, 周三, 星期三, 礼拜三
thursday, 周四, 星期四, 礼拜四
friday, 周五, 星期五, 礼拜五
holiday, vacation, 节假日, 假期, 放假, 过节
meeting, standup, stand up, retro, 会议, 站会, 例会, 周会, 开会
sprint, iteration, 迭代
ticket, jira, issue, story, 工单, 需求, 禅道
chat, slack, channel, 飞书, 钉钉, 企业微信, 频道
wiki, confluence, notion, runbook, handbook, docs, 知识库, 文档, 手册
money, amount, price, currency, cent, monetary, 金额, 价格, 货币, 币种
pay, payment, charge, stripe, paypal, 支付, 付款, 扣款, 收款
refund, reimburse, money back, 退款, 退钱
invoice, bill, receipt, 发票, 账单, 开票
tax, vat, 税费, 税率, 增值税
discount, coupon, voucher, promo, 折扣, 优惠, 优惠券
order, purchase, 订单, 下单
stock, inventory, 库存
customer, client, user, account, buyer, 客户, 用户, 账号, 顾客
manager, boss, lead, supervisor, 经理, 主管, 领导, 组长
vendor, supplier, third party, 供应商, 第三方
privacy, gdpr, pii, personal, sensitive, 隐私, 敏感, 个人信息
phone, phone number, telephone, 手机号, 电话, 号码
shop, store, storefront, 商城, 商店, 店铺
wechat, weixin, 微信
answer, reply, response, respond, explanation, 回答, 回复, 解释
short, brief, concise, terse, succinct, 简短, 简洁, 精简, 简单
verbose, detailed, lengthy, wordy, 详细, 啰嗦
prefer, like, favorite, favourite, preference, 喜欢, 偏好, 习惯, 倾向
cost, budget, spend, expensive, 成本, 预算, 费用
urgent, emergency, critical, hotfix, 紧急, 加急
license, licence, gpl, copyleft, 许可证, 开源协议, 协议
contractor, freelancer, outsource, intern, 外包, 实习生
salary, payroll, wage, 工资, 薪资
hire, onboarding, newcomer, new joiner, 入职, 新人, 新同事
shift, rotation, handover, hand over, 交接, 换班, 轮班
office, 办公室, 公司
remote, home, wfh, 远程, 居家, 在家
overseas, abroad, foreign, international, 海外, 国外, 境外
domestic, mainland, china, 国内, 大陆, 境内
europe, eu, european, 欧洲, 欧盟
sale, promotion, campaign, black friday, 大促, 促销, 活动, 双十一
flash sale, 秒杀, 抢购
cart, basket, checkout, 购物车, 结算, 结账
shipping, delivery, shipment, courier, 物流, 快递, 发货, 配送
product, item, sku, goods, 商品, 产品
subscription, plan, tier, membership, 订阅, 套餐, 会员
exchange rate, fx, 汇率
rate, ratio, percent, percentage, share, 比例, 百分, 占比
report, reporting, statistics, 报表, 统计
design, mockup, figma, sketch, 设计稿, 原型, 蓝湖
demo, showcase, 演示
schedule, window, slot, 窗口, 时段, 排期
deadline, due, 截止, 期限
priority, severity, p0, p1, 优先级, 级别
escalate, escalation, 上报, 升级
sla, slo, uptime, availability, 可用性
compliance, regulation, legal, audit, 合规, 法务, 审计
consent, opt in, 同意, 授权
support, helpdesk, 客服, 技术支持
announce, inform, notify, tell, 通知, 告知, 公告
request, apply, 申请
require, mandatory, must, 必须, 强制
optional, 可选
frequency, often, interval, 频率, 间隔, 多久
duration, last, long, 时长, 多久, 多长
second, 秒钟
half, 一半
english, 英文, 英语
chinese, mandarin, 中文, 汉语`;
