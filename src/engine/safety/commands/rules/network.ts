import { curl } from '../programs/http.ts';
import { ip, looksUpHosts, takesAddresses } from '../programs/system.ts';
import type { Rules } from '../rule.ts';

const SHOWS_CERTIFICATE = `-in=measure -inform= -noout -text -subject -issuer -dates -enddate
  -startdate -serial -fingerprint -sha1 -sha256 -modulus -pubkey -hash -purpose -ext= -checkend=
  -nameopt=`;

const FIREWALL_QUERIES = `--state --list-all --list-all-zones --list-ports --list-services
  --list-rich-rules --get-active-zones --get-default-zone --get-zones --get-services --info-zone
  --query-port --query-service`;

export const NETWORK: Rules = {
  'netstat lnstat': 'only-reads',
  ss: {
    flags: `-t -u -l -n -p -a -s -x -w -e -i -m -o -r -4 -6 -0 -H -O -Z -f= -A= --tcp --udp --all
      --listening --numeric --processes --summary --info --no-header --extended --memory --options
      --unix`,
    when: { '-K --kill': 'stops-processes', '-D=write --diag=write': 'changes-files' },
    check: looksUpHosts,
  },
  nstat: { flags: '-a -z -s -j' },
  ip: {
    flags: `-4 -6 -s -d -o -j -p -c -h -br -brief -stats -details -oneline -json -pretty -color?
      -f= -n= --brief --json --color?`,
    wholeFlags: true,
    wraps: 0,
    launch: ip,
  },
  ifconfig: { flags: '-a -s -v', operands: ['text', 'changes-system'] },
  route: { flags: '-n -e -v -4 -6', operands: ['changes-system'] },
  arp: { flags: '-a -n -e -v -i=', when: { '-d -s -f': 'changes-system' }, check: looksUpHosts },
  ethtool: {
    flags: '-i -S -k -g -c -a -l -m -P -T --driver --statistics --show-features --show-ring',
    operands: ['text', 'changes-system'],
  },
  'tc bridge': {
    flags: '-s -d -j -p',
    subcommands: {
      'qdisc class filter link fdb vlan': {
        subcommands: { 'show ls list': {}, '*': 'changes-system' },
      },
    },
  },
  brctl: { subcommands: { 'show showmacs': {}, '*': 'changes-system' } },
  nmcli: {
    flags: '-t -p -f= -g=',
    subcommands: {
      'general g device dev d connection con c': {
        subcommands: { 'status show': { flags: '--active' }, '*': 'changes-system' },
      },
      '*': 'changes-system',
    },
  },
  resolvectl: {
    flags: '--no-pager',
    subcommands: {
      'status statistics': { flags: '--no-pager' },
      'dns domain': { operands: ['text', 'changes-system'] },
      query: 'connects',
      '*': 'changes-system',
    },
  },
  conntrack: {
    flags: '-L -C -S -n -p= -s= -d= --dport= --sport= --state=',
    when: { '-D -F': 'changes-system' },
    check: looksUpHosts,
  },
  ipvsadm: { does: 'changes-system', modes: { '-L -l --list': { flags: '-n -c --stats --rate' } } },
  'ifup ifdown netplan dhclient wg-quick': 'changes-system',
  wg: 'reads-secrets',

  'iptables ip6tables iptables-legacy iptables-nft': {
    does: 'changes-system',
    when: { '-F -X -P --flush --policy': 'cuts-network' },
    modes: {
      '-L -S --list --list-rules': {
        flags: '-n -v -x -w -t= --table= --line-numbers --numeric --verbose',
      },
    },
  },
  'iptables-save ip6tables-save': { flags: '-c -t=' },
  'iptables-restore ip6tables-restore': 'cuts-network',
  nft: {
    flags: '-a -n -j -s -t',
    subcommands: {
      // A semicolon begins another command.
      list: { words: [[/[;\n]/, 'changes-system']] },
      flush: 'cuts-network',
      '*': 'changes-system',
    },
  },
  ipset: { subcommands: { list: { flags: '-n -t' }, '*': 'changes-system' } },
  ufw: {
    subcommands: {
      'status show version': {},
      'enable disable reset default': 'cuts-network',
      '*': 'changes-system',
    },
  },
  'firewall-cmd': {
    does: 'changes-system',
    when: { '--panic-on': 'cuts-network' },
    modes: { [FIREWALL_QUERIES]: { flags: '--zone= --permanent' } },
  },
  'fail2ban-client': { subcommands: { 'status ping banned': {}, '*': 'controls-services' } },

  'ping ping6 traceroute tracepath mtr arping dig nslookup host whois nmap': 'connects',
  'telnet ftp sftp mosh http https grpcurl ab wrk iperf3 ssh-keyscan mail sendmail': 'connects',
  'nc ncat netcat': { does: 'connects', when: { '-e= -c= --exec= --sh-exec=': 'hides-code' } },
  socat: 'hides-code',
  curl: {
    does: 'connects',
    about: '--version --help -V',
    flags: `-o=write -D=write -c=write -T=read -K=read -X= --request= -H= -d= -F= -u= -A= -m= -w=
      -x= -b= -e= --output=write --dump-header=write --cookie-jar=write --upload-file=read
      --config=read`,
    check: curl,
  },
  wget: {
    does: 'connects',
    flags: `-O=write -o=write -P=write -i=read --output-document=write --directory-prefix=write
      --post-file=read --body-file=read`,
  },
  'tcpdump tshark': 'reads-secrets',

  openssl: {
    subcommands: {
      'x509 crl': { flags: SHOWS_CERTIFICATE, wholeFlags: true, check: takesAddresses },
      verify: { flags: '-CAfile= -untrusted= -verbose', wholeFlags: true, check: takesAddresses },
      'version ciphers': { flags: '-a -v -d' },
      s_client: 'connects',
      'rsa ec pkey pkcs8 pkcs12 enc base64': 'reads-secrets',
    },
  },
  'ssh-keygen': { does: 'changes-access', modes: { '-l': { flags: '-f= -E=' } } },
  'ssh-add': { does: 'changes-access', modes: { '-l -L': {} } },
  'gpg pass op security secret-tool vault sops keytool': 'reads-secrets',
};
