/** Words of running servers, devices and services, a group of synonyms to a line. */
export const OPERATIONS = `
restart, reboot, 重启
rollback, revert, undo, restore, recover, 回滚, 回退, 撤销, 恢复, 还原
backup, snapshot, 备份, 快照
alarm, alert, warning, 告警, 报警, 警告, 警报
database, db, 数据库
log, 日志
monitor, metric, 监控, 指标
network, 网络
port, 端口
certificate, cert, tls, ssl, 证书
disk, storage, 磁盘, 硬盘
memory, ram, 内存
device, equipment, 设备
firmware, 固件
timeout, expire, 超时, 过期
schedule, cron, periodic, 定时, 周期
security, secure, encrypt, 安全, 加密
proxy, gateway, 代理, 网关
price, cost, billing, fee, 价格, 费用, 计费
service, daemon, 服务
process, pid, 进程
queue, backlog, 队列, 积压
cluster, 集群
node, 节点
container, docker, pod, 容器
kubernetes, k8s
virtual machine, vm, 虚拟机
machine, host, computer, 主机, 机器, 电脑
mirror, registry, 镜像
scale, autoscale, capacity, 扩容, 缩容, 伸缩, 容量
load balancer, balancing, 负载均衡
failover, standby, high availability, 高可用, 容灾, 主备
outage, downtime, incident, unavailable, 宕机, 事故, 中断, 不可用
disconnect, unreachable, offline, 断开, 掉线, 断网, 连不上
hang, freeze, stuck, unresponsive, 卡住, 卡死, 无响应
health, heartbeat, probe, liveness, 健康, 心跳, 探针
throttle, rate limit, 限流, 限速
bandwidth, traffic, throughput, 带宽, 流量, 吞吐
firewall, iptables, 防火墙
cpu, processor, 处理器
oom, out of memory, leak, 溢出, 泄漏
mount, volume, partition, 挂载, 分区
threshold, 阈值, 门限
dashboard, report, 看板, 仪表盘, 报表
trace, stack trace, 追踪, 堆栈, 链路
audit, 审计
vulnerability, cve, 漏洞
signature, 签名
admin, administrator, superuser, 管理员
tenant, organization, 租户, 组织
approve, review, 审批, 审核, 评审
on call, duty, 值班
maintenance, upkeep, 维护, 运维, 保养
canary, gradual, 灰度
transaction, 事务
lock, deadlock, 锁定, 死锁
replica, 副本, 从库
column, schema, 表结构
payment, invoice, 支付, 付款, 发票
customer, 客户
battery, 电池
power, 功率, 电源
voltage, 电压
temperature, overheat, 温度, 过热
sensor, 传感器
serial number, sn, 序列号
protocol, 协议
signal, 信号`;
