// What SFTP cannot do: act as root, and see hard links, mounts, ACLs and security labels.
//
// These are fixed texts for a POSIX sh. Paths come as arguments, and content in a file. Each prints
// a mark, what it has to say, and the mark again with one word for the outcome.
import { MAX_BYTES } from './remote.ts';

/** `top` is as much of the path as exists. */
const START = `mark=$1 path=$2 top=$2
end() { printf '\\n%s %s\\n' "$mark" "$1"; exit; }
echo "$mark"
while [ ! -e "$top" ] && [ ! -L "$top" ]; do top=\${top%/*}; top=\${top:-/}; done`;

/** The path was rated with its links followed, but root may see further ones. */
const NO_LINKS = `real=$(readlink -f "$top" || readlink "$top")
[ "$real" = "$top" ] || { printf %s "$real\${path#"$top"}"; end link; }`;

export const WHO_CAN_WRITE = `${START}
[ -d "$top" ] || [ "$top" = "$path" ] || end through
[ -w "$top" ] && end user
end root`;

export const READ = `${START}
${NO_LINKS}
[ -e "$path" ] || end missing
[ -d "$path" ] && end folder
[ -f "$path" ] || end special
head -c ${MAX_BYTES + 1} "$path" && end done
end unreadable`;

/**
 * The staged file has the digests of the old and the new content in its first line, since even
 * those should stand on no command line.
 */
const STAGED = `staged=$3 work= old=
trap 'trap "" HUP INT TERM PIPE; cd /; rm -rf "$staged" "$work" "$old"' EXIT
trap exit HUP INT TERM PIPE
read -r before after size <"$staged" || end failed
content() { { read -r _; cat; } <"$staged"; }
digest() { { sha256sum || shasum -a 256 || openssl dgst -sha256 -r; } 2>/dev/null | cut -c 1-64; }
holds() { [ -f "$1" ] && [ "$(digest <"$1")" = "$2" ]; }
flush() { dd if=/dev/null of="$1" conv=notrunc,fsync 2>/dev/null; }
check() {
  [ -L "$path" ] && end changed
  if [ "$before" = none ]; then [ ! -e "$path" ]; else holds "$path" "$before"; fi || end changed
}`;

/**
 * The new file is made in a hidden folder that nobody else can enter. It takes the place of the old
 * one only if `ls` shows both alike: in mode, ACL mark, number of links, owner and group.
 */
const BESIDE = `traits() { ls -ldn "$1" | awk '{ print $1, $2, $3, $4; exit }'; }
copy_attributes() {
  cp -a --attributes-only "$path" new 2>/dev/null && touch new && return
  cp -p "$path" new && content >new
}
folder=\${path%/*}/
[ "$before" != none ] || mkdir -p "$folder" || end failed
if [ "$before" = none ] || [ -w "$folder" ]; then
  work=$(mktemp -d "$folder.belay-XXXXXXXX") && cd "$work" && [ -O . ] && content >new || end failed
  [ "$before" = none ] || copy_attributes || end failed
  holds new "$after" || end unverified
  if [ "$before" = none ] || [ "$(traits new)" = "$(traits "$path")" ]; then
    flush new
    check
    mv -f new "$path" && end done
    [ "$before" != none ] || end failed
  fi
  rm -f new
fi`;

/** Truncates last, so that the room of the old content is never given up and it can be put back. */
const IN_PLACE = `overwrite() {
  cat 1<>"$path" && dd if=/dev/null of="$path" bs=1 seek="$1" 2>/dev/null
}
[ "$(content | digest)" = "$after" ] || end unverified
old=$(mktemp "$staged.XXXXXXXX") && cat "$path" >"$old" || end failed
check
trap '' HUP INT TERM PIPE
content | overwrite "$size" && holds "$path" "$after" && { flush "$path"; end done; }
holds "$path" "$before" || overwrite $(wc -c <"$old") <"$old"
holds "$path" "$before" && end failed
echo "The old content is in $old."
old=
end damaged`;

/** The further arguments are folders, which go too if they are empty. */
const UNLINK = `check
rm -f "$path" || end failed
shift 3
for folder; do rmdir "$folder" 2>/dev/null || break; done
end done`;

export const REMOVE = [START, STAGED, NO_LINKS, UNLINK].join('\n');
export const REPLACE = [START, STAGED, NO_LINKS, BESIDE, IN_PLACE].join('\n');
