#!/usr/bin/env bash
# Usage: examples_test.sh DATAFLOW MINILANG CLUSTER_PROGRAM DATALOG NETWORK_PROGRAM
set -euo pipefail
dataflow=$1 minilang=$2 cluster=$3 datalog=$4 network=$5

# expect STATUS OUTPUT COMMAND...
expect() {
  local status=0 output
  output=$("${@:3}" 2>&1) || status=$?
  diff -u <(printf '%s\nexit %s\n' "$2" "$1") <(printf '%s\nexit %s\n' "$output" "$status")
}

expect 0 'allow web1
allow web2
allow balancer
freezes: 4, restarts: 1' "$dataflow"

settings='http = 80
rules = 3
cluster.extras: balancer
cluster.hosts: web1 web2
firewall.open: 22 443 80
web1.ports: 22 80
web2.ports: 80'

expect 0 "$settings
# restarts: 1
# try: freeze hosts before open" "$minilang" <"$cluster"

expect 0 "$settings
# restarts: 0" "$minilang" < <(cat "$cluster" && echo 'freeze hosts before open')

# shellcheck disable=SC2016
{
  expect 1 'line 1: `x` was frozen with 0 members for this count
line 2: then this added to `y`
line 4: `y` was frozen with 1 members for this count
line 5: then this added to `x`, too late' "$minilang" <<<'if count(a.x) is 0
  add one to a.y
end
if count(a.y) is not 7
  add two to a.x
end
if count(a.x) is 1
  add three to a.y
end'

  expect 1 'line 1: this rule is part of a cycle
line 2: this rule is part of a cycle' "$minilang" <<<$'freeze x before y\nfreeze y before x'
  expect 1 'line 1: a setting has no value' "$minilang" <<<'set a = $b'
  expect 1 'line 2: `a` has another value already' "$minilang" <<<$'set a = 1\nset a = 2'
  expect 1 'line 1: this block has no `end`' "$minilang" <<<'if a is b'
  expect 1 'line 1: this is not a statement' "$minilang" <<<'end'
}

facts='alarms(1).
cut_off(backup).
host(backup).
host(db).
host(web).
link(gateway, web).
link(web, db).
reach(db).
reach(gateway).
reach(web).'
expect 0 "$facts" "$datalog" <"$network"

expect 0 'p.
line 1: this went first by choice, and another order may give other facts' \
  "$datalog" <<<$'p :- not q.\nq :- not p.'

expect 1 'no order exists
line 1: this needs a relation complete
line 1: then this adds a fact, too late' "$datalog" <<<'p :- not p.'

# shellcheck disable=SC2016
expect 1 'line 1: no earlier goal gives `X` a value' "$datalog" <<<'p :- not q(X).'
