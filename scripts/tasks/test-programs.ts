// Installs the programs that the tests need, while HOME is still the real one.
import { chromium, codeServer, mariadb, mongod, postgres, sshd, sshExtras } from '../programs.mjs';

codeServer();
chromium();
sshd();
sshExtras();
postgres();
mariadb();
mongod();
