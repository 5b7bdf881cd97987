// The kinds of task, and the words by which people ask about each kind and each part of a machine.

/** For each: the programs that it is done with, and what it is called. */
const TOPICS = {
  disk: [
    /^(df|du|lsblk|fdisk|mount|ncdu|iostat|resize2fs|lvextend)\b/,
    'disk space storage full partition inode 磁盘 硬盘 空间 分区',
  ],
  memory: [/^(free|vmstat|swapon|smem|pmap)\b/, 'memory ram oom swap leak 内存'],
  cpu: [/^(top|htop|mpstat|pidstat|uptime|perf|renice)\b/, 'cpu processor load 处理器 负载'],
  network: [
    /^(ss|netstat|ip|ping|dig|nslookup|curl|traceroute|mtr|iptables|nft|ufw|nc|tcpdump)\b/,
    'network port dns firewall connection 网络 端口 防火墙 连接',
  ],
  services: [
    /^(systemctl|service|rc-service|supervisorctl|launchctl|pm2|nginx)\b/,
    'service daemon restart 服务 重启',
  ],
  installs: [
    /^(apt|apt-get|dnf|yum|apk|pacman|zypper|brew|dpkg|rpm)\b|^\S+ (install|add|ci)$/,
    'install package dependency upgrade 安装 依赖 升级',
  ],
  logs: [/^(journalctl|dmesg|tail|logrotate|zgrep)\b/, 'log logs 日志'],
  containers: [
    /^(docker|podman|kubectl|helm|crictl)\b/,
    'container docker kubernetes pod 容器 镜像',
  ],
  databases: [
    /^(psql|pg_\w+|mysql\w*|mariadb|redis-cli|mongosh|sqlite3)\b/,
    'database sql query table 数据库',
  ],
  permissions: [
    /^(chmod|chown|chgrp|[gs]etfacl|usermod|namei|restorecon)\b/,
    'permission denied access owner 权限',
  ],
  code: [
    /^(edit|move|delete|git|npm|pnpm|yarn|node|make|cargo|go|mvn|gradle|pytest)\b/,
    'code 代码',
  ],
} as const satisfies Record<string, readonly [RegExp, string]>;

const ASPECTS = {
  system: 'os operating system distribution distro linux version release 操作系统 发行版 版本',
  init: 'init service daemon start restart boot 服务 启动 重启',
  'system-packages': 'install upgrade package software 安装 升级 软件 包管理',
  packages: 'install add upgrade dependency library package 安装 依赖 升级 包管理',
  running: 'service daemon running 服务',
  build: 'build compile bundle 构建 编译 打包',
  test: 'test suite 测试 单测',
  lint: 'lint style 代码检查 规范',
};

export type Aspect = keyof typeof ASPECTS;

/** Words that a memory is found by though its text lacks them. */
export function wordsOf(topic: string): string | undefined {
  if (Object.hasOwn(ASPECTS, topic)) return ASPECTS[topic as Aspect];
  return Object.hasOwn(TOPICS, topic) ? TOPICS[topic as keyof typeof TOPICS][1] : undefined;
}

/** What the user has called it counts as much as two steps. */
export function topicOf(task: string, approach: string[]): string {
  const scored = Object.entries(TOPICS).map(([topic, [programs, words]]) => {
    const names = new RegExp(words.replace(/[a-z]+/g, '\\b$&s?\\b').replaceAll(' ', '|'), 'i');
    const steps = approach.filter((step) => programs.test(step)).length;
    return { topic, score: steps + (names.test(task) ? 2 : 0) };
  });
  const best = scored.reduce((one, other) => (other.score > one.score ? other : one));
  return best.score > 0 ? best.topic : 'code';
}
