#!/usr/bin/env bash
# A lab of six hosts on one Ethernet switch, as network namespaces. It needs root, and touches no network but its own.
#
#   lab.sh up DIR             makes the hosts, each with an sshd, and DIR/ssh_config to reach them by name
#   lab.sh loss DIR PERCENT   drops that share of the packets on their way to each host
#   lab.sh run DIR HOST CMD   runs a command on a host
#   lab.sh down DIR           ends every process in the hosts, and removes them
set -euo pipefail

hosts=(desk client1 client2 switch server1 server2)
action=$1
dir=$(realpath -m "$2")
shift 2
prefix=rb$(cksum <<<"$dir" | cut -d' ' -f1)
wire=$prefix-wire

up() {
  mkdir -p "$dir" /run/sshd
  ssh-keygen -q -t ed25519 -N '' -f "$dir/host_key"
  ssh-keygen -q -t ed25519 -N '' -f "$dir/user_key"
  cat >"$dir/sshd_config" <<END
HostKey "$dir/host_key"
AuthorizedKeysFile "$dir/user_key.pub"
AuthenticationMethods publickey
PermitRootLogin prohibit-password
StrictModes no
PidFile none
SetEnv "PATH=$PATH" "JAVA_HOME=${JAVA_HOME:-}"
END
  echo "* $(cut -d' ' -f1,2 "$dir/host_key.pub")" >"$dir/known_hosts"
  cat >"$dir/ssh_config" <<END
IdentityFile "$dir/user_key"
UserKnownHostsFile "$dir/known_hosts"
BatchMode yes
ConnectTimeout 10
END

  ip netns add "$wire"
  ip -n "$wire" link add bridge type bridge
  ip -n "$wire" link set bridge up
  local number=0
  for host in "${hosts[@]}"; do
    local space=$prefix-$host address=10.77.0.$((++number))
    ip netns add "$space"
    ip -n "$space" link add eth0 mtu 1500 type veth peer name "to-$host" mtu 1500 netns "$wire"
    # A veth pair would carry a whole GSO train as one packet, whatever its MTU.
    ip -n "$space" link set eth0 gso_max_segs 1
    ip -n "$space" address add "$address/24" dev eth0
    ip -n "$space" link set eth0 up
    ip -n "$space" link set lo up
    ip -n "$wire" link set "to-$host" master bridge up
    # It returns once it listens.
    ip netns exec "$space" /usr/sbin/sshd -f "$dir/sshd_config" -o "ListenAddress $address" -E "$dir/sshd.log"
    printf 'Host %s\n  HostName %s\n' "$host" "$address" >>"$dir/ssh_config"
    echo "host.$host.address=$address"
  done
}

loss() {
  for host in "${hosts[@]}"; do
    ip netns exec "$prefix-$host" nft -f - <<END
table ip loss
flush table ip loss
table ip loss {
  chain in { type filter hook prerouting priority -500; iifname eth0 numgen random mod 100 < $1 counter drop; }
}
END
  done
}

down() {
  for space in "${hosts[@]/#/$prefix-}" "$wire"; do
    [[ -e /run/netns/$space ]] || continue
    ip netns pids "$space" | xargs -r kill -KILL 2>/dev/null || true
    ip netns delete "$space"
  done
}

case $action in
  up | loss | down) "$action" "$@" ;;
  run) exec ip netns exec "$prefix-$1" "${@:2}" ;;
  *) echo "usage: lab.sh up|loss|run|down DIR ..." >&2 && exit 2 ;;
esac
