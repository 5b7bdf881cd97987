// Which files hold credentials. A pattern matches the end of a path, in any letter case.
import { list } from './list.ts';
import { fold, pathsLike } from './path-patterns.ts';

const CREDENTIALS = {
  environment: `.env .env.* .env-* .env_* *.env .envrc .dev.vars .flaskenv proc/*/environ
    proc/*/task/*/environ`,
  keys: `id_rsa* id_dsa* id_ecdsa* id_ed25519* *_rsa *_ed25519 ssh_host_*_key *.key *.pem *.ppk *.p8
    privkey* .ssh/ .gnupg/ ssl/private/ tls/private/ etc/wireguard/ age/keys.txt`,
  keyStores: `*.p12 *.pfx *.jks *.jceks *.keystore *.keytab krb5cc_* *.kdbx *.keychain *.keychain-db
    .password-store/ .local/share/keyrings/ key4.db logins.json cookies.sqlite login?data`,
  clouds: `.aws/ .azure/ .config/gcloud/ .aliyun/ .tccli/ .oci/ .config/doctl/ .ossutilconfig .s3cfg
    .boto .passwd-s3fs rclone.conf *service-account*.json *service_account*.json client_secret*.json
    *_credentials.json *-credentials.json *accesskey*.csv .vault-token .terraformrc`,
  registries: `.npmrc .pypirc .netrc _netrc .git-credentials .docker/config.json .dockercfg
    .dockerconfigjson containers/auth.json composer/auth.json .composer/auth.json .m2/settings*.xml
    .gradle/gradle.properties gh/hosts.yml glab-cli/config.yml .config/hub apt/auth.conf
    apt/auth.conf.d/*.conf`,
  clusters: `.kube/ kubeconfig kubeconfig.y*ml *.kubeconfig etc/kubernetes/*.conf k3s.yaml rke2.yaml
    server/token server/node-token run/secrets/ run/credentials/ kubernetes.io~secret/`,
  terraform: `*.tfstate *.tfvars *.tfvars.json credentials.tfrc.json`,
  databases: `.pgpass pgpass.conf .my.cnf .mylogin.cnf mysql/debian.cnf .erlang.cookie
    wp-config.php`,
  byName: `credentials .credentials credentials.json .credentials.json credentials.y*ml
    credentials.toml credentials.xml credentials.csv credentials.ini credentials.txt .secrets/
    secrets.json secrets.y*ml secrets.toml secrets.ini secrets.txt secrets.properties *.secret
    *.secrets .vault_pass* .vault-pass* .codex/auth.json belay.db belay.db-*`,
  system: `etc/shadow etc/gshadow etc/master.passwd security/opasswd backups/*shadow *htpasswd
    ppp/*-secrets NetworkManager/system-connections/ wpa_supplicant*.conf sasl_passwd *.ovpn`,
  histories: `.*_history .history .zhistory .histfile fish_history .dbshell
    ConsoleHost_history.txt`,
  memoryAndDisks: `dev/sd[a-z] dev/sd[a-z][0-9]* dev/[hv]d[a-z] dev/[hv]d[a-z][0-9]* dev/xvd*
    dev/nvme[0-9]* dev/mmcblk* dev/md[0-9]* dev/dm-[0-9]* dev/loop[0-9]* dev/disk[0-9]*
    dev/rdisk[0-9]* dev/disk/by-*/* dev/mapper/* dev/root dev/mem dev/kmem proc/kcore proc/*/mem
    proc/*/task/*/mem swapfile swap.img`,
};

/** These look like the above, and hold nothing secret. */
const HARMLESS = {
  samples: `*.example *.sample *.template *.tmpl *.tpl *.dist *.example.* *.sample.* *.template.*
    .env?example .env?sample .env?template .env.defaults .env.schema example.env sample.env
    templates/secrets.y*ml`,
  sources: `*.ts *.js *.mjs *.cjs *.py *.go *.rs *.java *.c *.h *.md`,
  publicKeys: `*.pub *.crt *.cer *.csr pub.key public.key pubkey.pem public.pem *[._-]pub.pem
    *[._-]public.pem public?key.pem`,
  certificates: `cert.pem cert[0-9].pem *[._-]cert.pem *[._-]crt.pem certificate.pem *chain.pem
    *chain[0-9].pem ca.pem *[._-]ca.pem cacert.pem *ca-bundle.pem dhparam*.pem etc/ssl/certs/*.pem`,
};

/** Where most machines have credentials, so that a read of a folder above needs no look. */
const USUAL_PLACES = list(`/etc/shadow /etc/shadow- /etc/gshadow /etc/gshadow- /etc/krb5.keytab
  /etc/master.passwd /etc/ssh/ssh_host_rsa_key /etc/ssl/private /proc/1/environ /proc/kcore /dev/sda
  /run/secrets /root/.ssh`);

/** Files of these names are as often harmless, which their text shows. */
const TELLTALES: [name: RegExp, secret: RegExp][] = [
  [/\/\.npmrc$/, /_auth|_password|key\s*=|:\/\/\S*@/i],
  [/\/\.envrc$/, /=/],
  [/\.pem$/, /PRIVATE|KEY-----|^(?![^]*BEGIN CERTIFICATE)/],
];

const COPY_ENDING = /(?:\.(?:bak|backup|old|orig|save|gz|\d+)|[~-])$/;
const credential = pathsLike(...Object.values(CREDENTIALS));
const harmless = pathsLike(...Object.values(HARMLESS));

/** A folder's path ends in a slash: `credentials/` and `.env/` are ordinary folders. */
export function isCredential(path: string): boolean {
  const name = fold(path);
  const original = name.replace(COPY_ENDING, '');
  const named = credential.test(name) || (original !== name && credential.test(original));
  return named && !harmless.test(original);
}

/** What the file's text must hold to count, if its name leaves that in doubt. */
export function telltaleOf(path: string): RegExp | undefined {
  return TELLTALES.find(([name]) => name.test(path))?.[1];
}

export function usualPlaces(home: string): string[] {
  return [...USUAL_PLACES, `${home}/.ssh`];
}
