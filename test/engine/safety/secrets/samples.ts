// Secrets are put together at run time, so that no scanner finds one in this repository.
import { createHash, generateKeyPairSync } from 'node:crypto';

const UPPER = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ';
const LETTERS = UPPER + UPPER.toLowerCase();
export const HEX = '0123456789abcdef';

/** The same for the same arguments. */
export function random(length, alphabet = `${LETTERS}0123456789`, seed = '') {
  const bytes = createHash('shake256', { outputLength: length }).update(`${length}${seed}`);
  return Array.from(bytes.digest(), (byte) => alphabet[byte % alphabet.length]).join('');
}

const encoded = (object) => Buffer.from(JSON.stringify(object)).toString('base64url');

export const TOKENS = {
  openai: `sk-proj-${random(74)}_${random(80)}`,
  anthropic: `sk-ant-api03-${random(93)}AA`,
  deepseek: `sk-${random(32, HEX)}`,
  jwt: `${encoded({ alg: 'HS256' })}.${encoded({ sub: '1' })}.${random(43)}`,
  github: `ghp_${random(36)}`,
  githubFine: `github_pat_${random(22)}_${random(59)}`,
  gitlab: `glpat-${random(20)}`,
  grafana: `glsa_${random(32)}_${random(8, HEX)}`,
  aws: `AKIA${random(16, `${UPPER}234567`)}`,
  alibaba: `LTAI${random(20)}`,
  tencent: `AKID${random(32)}`,
  volcengine: `AKLT${random(43)}`,
  google: `AIza${random(35)}`,
  googleOauth: `ya29.${random(120)}`,
  googleClient: `GOCSPX-${random(28)}`,
  slack: `xoxb-${random(12, '123456789')}-${random(24)}`,
  stripe: `sk_live_${random(24)}`,
  stripeWebhook: `whsec_${random(32)}`,
  npm: `npm_${random(36)}`,
  pypi: `pypi-AgE${random(150)}`,
  docker: `dckr_pat_${random(27)}`,
  huggingFace: `hf_${random(34, LETTERS)}`,
  groq: `gsk_${random(52)}`,
  xai: `xai-${random(80)}`,
  sendgrid: `SG.${random(22)}.${random(43)}`,
  shopify: `shpat_${random(32, HEX)}`,
  digitalOcean: `dop_v1_${random(64, HEX)}`,
  vault: `hvs.${random(90)}`,
  atlassian: `ATATT${random(180)}=${random(8, HEX)}`,
  shadow: `$6$${random(16)}$${random(86)}`,
  age: `AGE-SECRET-KEY-1${random(58, `${UPPER}023456789`)}`,
};

export function pem(label, body, width = 64) {
  const lines = body.match(new RegExp(`.{1,${width}}`, 'g'));
  return [`-----BEGIN ${label}-----`, ...lines, `-----END ${label}-----`, ''].join('\n');
}

/** Random bytes in a key's clothes. */
export function privateKey(label = 'RSA PRIVATE KEY', bytes = 1192, width = 64) {
  const body = createHash('shake256', { outputLength: bytes }).update(label).digest('base64');
  return pem(label, body, width);
}

export function realKey(kind, options, type) {
  return generateKeyPairSync(kind, options).privateKey.export({ type, format: 'pem' });
}

export const bodyLines = (key) => key.split('\n').filter((line) => /^[\w+/=]+$/.test(line));

/** In each, `§` is a password. */
export const PASSWORD_PLACES = [
  'DB_PASSWORD=§',
  'export PGPASSWORD="§"',
  "MYSQL_PWD='§' mysql",
  'SMTP_PASS=§ # the relay',
  'DB_PASSWORD_PROD=§',
  'JWT_SECRET = §',
  'ENV ADMIN_PASSWORD §',
  '      - POSTGRES_PASSWORD=§',
  '  password: §',
  '  password: § # rotate it',
  "  bindPassword: '§'",
  '  password: |\n    §\n  user: app',
  '- name: DB_PASSWORD\n  value: §',
  '{ "name": "DB_PASSWORD", "value": "§" }',
  '{"user":"app","password":"§","port":1}',
  '{"body":"{\\"password\\":\\"§\\"}"}',
  '{"env":"DB_PASSWORD=§\\nPORT=1"}',
  '"Env": ["MYSQL_ROOT_PASSWORD=§", "A=1"]',
  'password = "§"',
  'password = §',
  'spring.datasource.password=§',
  'password: ${DB_PASSWORD:§}',
  'PW=${DB_PASSWORD:-§}',
  '<password>§</password>',
  '<db:Password type="plain"><![CDATA[§]]></db:Password>',
  '<add key="SmtpPassword" value="§" />',
  '<user name="tomcat" password="§"/>',
  'Server=db;User Id=sa;Password=§;Encrypt=true',
  '"Server=db;Uid=sa;Pwd=§;"',
  'host=db password=§ sslmode=require',
  'jdbc:mysql://db:3306/app?user=root&password=§&useSSL=false',
  'postgres://app:§@db:5432/app',
  'redis://:§@cache',
  '"mongodb:\\/\\/app:§@db\\/app"',
  'app:§@tcp(db:3306)/app',
  'root 812 0.1 java -Djavax.net.ssl.keyStorePassword=§ -jar app.jar',
  'root 813 0.1 backup --password=§ --all',
  'root 814 0.1 backup --db-password § --all',
  '"args": ["--password", "§", "--all"]',
  'mysqldump -u root -p§ app',
  'sshpass -p § ssh db',
  'redis-cli -h cache -a § ping',
  'curl -s -u admin:§ localhost',
  'requirepass §',
  'machine db login app password §',
  "CREATE USER app IDENTIFIED BY '§';",
  "ALTER ROLE app WITH PASSWORD '§';",
  "const dbPassword = '§';",
  'password := "§"',
  'PASSWORD: str = "§"',
  "connect(user='app', passwd='§')",
  "'password' => '§',",
  "config['password'] = '§'",
  "define('DB_PASSWORD', '§');",
  'conf/app.yml:12:  password: §',
  '+DB_PASSWORD=§',
  '-  password: §',
  '数据库密码：§，请勿外传',
  '密码是§',
  '"口令": "§"',
  '登录密码（生产）：\u3000§',
  '密码改成§',
  'DB_PW=§',
  'SetEnv DB_PASSWORD §',
  '  password: &shared §',
  '{\n  "password":\n    "§"\n}',
  '<password>\n  §\n</password>',
  '<property name="hibernate.connection.password">§</property>',
  '<name>ConnectionPassword</name>\n<value>§</value>',
  'cache:6380,password=§,ssl=True',
  'UID=sa;PWD={§};',
  'jdbc:oracle:thin:scott/§@db:1521:orcl',
  'app:§@(db:3306)/app',
  'stats auth admin:§',
  'config.setPassword("§");',
  'CREATE USER app IDENTIFIED BY §;',
  "echo 'root:§' | chpasswd",
  'echo § | sudo -S id',
  'mongosh -u admin -p § app',
  'docker login -u ci -p § hub',
  'sqlcmd -U sa -P §',
  'lftp -u app,§ files',
  'unzip -P § a.zip',
  'DriverManager.getConnection(url, "root", "§");',
  'ldapsearch -D cn=admin -w § -b dc=x',
  'smbclient //fs/share -U admin%§',
  'rabbitmqctl add_user app §',
  'htpasswd -b users admin §',
];

/** Prose and code have these forms too, so a plain word is left alone in them. */
export const LOOSE_PLACES = [
  'DB_PASSWORD_READONLY=§',
  'rootpw §',
  'storePassword "§"',
  'secure_link_secret §;',
  'passwords:\n  - §',
  'keytool -storepass § -list',
  'props.setProperty("password", "§");',
  "process.env.DB_PASSWORD || '§'",
  'the password is § for now',
  'A temporary password is generated for root@localhost: §',
  '| password | § |',
  'NEO4J_AUTH=§',
  '账号root 密码§',
  'if (password === "§")',
  '账号 admin 密码 § 端口 22',
];

/** In each, `§` is a token of no known vendor. */
export const LISTS = [
  '{"apiKeys": ["§","§", "§"], "ids": ["a1b2c3d4e5f6a7b8c9d0"]}',
  '{\n  "api_keys": [\n    "§", // 张三\n    // Until March\n    "§"\n  ]\n}',
  '"{\\"api_keys\\":[\\"§\\",\\"§\\"]}"',
  "API_KEYS = ['§', '§',]",
  'api-keys: [§, §]',
  'api-keys:\n  - "§"\n  - §  # 李四\n\n  # Spare\n  - ${SPARE}\n  - §\nids:\n  - a1b2c3d4e5f6a7b8c9d0',
  'passwords:\n- §\n- §',
  'passwords = ["§", "§"]',
];

export const TOKEN_PLACES = [
  'API_KEY=§',
  'MAPS_KEY=§',
  'OSS_SK=§',
  'aesKey: §',
  '{"apiKeys": ["§"]}',
  'proxy_set_header X-Api-Key "§";',
  'my api key is §',
  'aws_secret_access_key = §',
  'accessKeySecret: §',
  '  client-key-data: §',
  '//registry.example.com/:_authToken=§',
  '{"auths":{"hub":{"auth":"§"}}}',
  'const apiKey = "§";',
  '> Authorization: Bearer §',
  '{"Authorization": "Basic §"}',
  'Authorization: §',
  "curl -H 'X-Api-Key: §' localhost",
  'GET /hook?access_token=§&v=2 HTTP/1.1',
  'https://example.com/a?sv=1&sig=§',
  'https://§@example.com/team/app.git',
  'https://hooks.slack.com/services/T01/B01/§',
  'AccountName=app;AccountKey=§;EndpointSuffix=example.com',
];
