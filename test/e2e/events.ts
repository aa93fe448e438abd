import type { Chart } from 'cdk8s';
import { setTimeout as sleep } from 'node:timers/promises';
import { Broker, KnativeApp } from '../../constructs/index.js';
import { eventually } from '../support/cluster/eventually.js';
import { BUSYBOX, inCluster, kubectl } from './cluster.js';

/** Serves `script` at `/`. It takes an event where the script succeeds, and answers 500 otherwise. */
const serving = (script: string, flags = '') => `
  busybox mkdir -p /tmp/www/cgi-bin
  echo '#!/bin/sh
    if ${script}; then status=202; else status=500; fi
    printf "Status: $status\\r\\n\\r\\n"' >/tmp/www/cgi-bin/index.cgi
  busybox chmod +x /tmp/www/cgi-bin/index.cgi
  busybox httpd -p 8080 -h /tmp/www ${flags}`;

/** An app that takes events by `script`. */
export const subscriber = (script: string) => ({
  image: BUSYBOX,
  command: ['sh', '-c', `trap exit TERM; ${serving(script, '-f')} & wait`],
  securityContext: { user: 65532 },
  scale: { min: 1 },
  // It is also the time that its pods get to end.
  timeouts: { request: 45 },
});

/**
 * Has the client's pod note the events that arrive, since a subscriber's own pods may be replaced.
 * Gives the script with which a subscriber reports one.
 */
export async function startRecording() {
  const record = serving('echo "$QUERY_STRING" >>/tmp/arrived');
  await inCluster(`: >/tmp/arrived; [ -d /tmp/www ] || { ${record}; } >/dev/null 2>&1`);
  const address = await kubectl(['get', 'pod/client', '--output=jsonpath={.status.podIP}']);
  const host = address.includes(':') ? `[${address}]` : address;
  return `wget -q -O /dev/null "http://${host}:8080/?$HTTP_CE_ID"`;
}

/** A Broker, and an app that subscribes to all its events. */
export function addSubscriber(chart: Chart, script: string, delivery?: object) {
  const broker = new Broker(chart, 'events', { metadata: { name: 'events' } });
  const subscriptions = { all: { broker, delivery } };
  new KnativeApp(chart, 'sink', { metadata: { name: 'sink' }, ...subscriber(script), subscriptions });
}

/**
 * Sends some 20 events a second, five at a time, each once and on a connection of its own, until `count` are sent or /tmp/stop exists.
 * Gives what became of them.
 */
export async function sendEvents(count: number) {
  const url = await kubectl(['get', 'broker/events', '--output=jsonpath={.status.address.url}']);
  const send = `busybox timeout 60 wget -q -O /dev/null --post-data=x --header="Ce-Id: $n" \
    --header="Ce-Specversion: 1.0" --header="Ce-Type: e2e" --header="Ce-Source: e2e" "$1" 2>&1`;
  const output = await inCluster(
    `n=0; while [ ! -e /tmp/stop ] && [ $n -lt $2 ]; do
      sleep 0.24 & tick=$!
      for each in 1 2 3 4 5; do n=$((n + 1)); { answer=$(${send}); echo "$n $?" $answer; } & done
      wait $tick
    done; wait; busybox rm -f /tmp/stop`,
    url,
    String(count),
  );
  const answers = output
    .split('\n')
    .map((line) => ({ line, id: line.split(' ')[0], isTaken: /^\d+ 0$/.test(line) }));
  const arrived = (await inCluster('cat /tmp/arrived')).split('\n').filter(Boolean);
  const distinct = new Set(arrived);
  return {
    sent: answers.length,
    refused: answers.filter(({ isTaken }) => !isTaken).map(({ line }) => line),
    lost: answers.filter(({ id, isTaken }) => isTaken && !distinct.has(id)).map(({ id }) => id),
    repeated: arrived.length - distinct.size,
  };
}

/** Sends events from before `change` until the pods that it replaced have ended. */
export async function eventsDuring(change: () => Promise<unknown>) {
  const changing = async () => {
    await eventually('events arrive', async () => (await inCluster('cat /tmp/arrived')) !== '');
    await change();
    const oldPods = '--output=jsonpath={.items[*].metadata.deletionTimestamp}';
    const haveEnded = async () => (await kubectl(['get', 'pods', '--all-namespaces', oldPods])) === '';
    await eventually('the old pods are gone', () => sleep(2000).then(haveEnded), 420_000);
  };
  const began = Date.now();
  const [events] = await Promise.all([
    sendEvents(20_000),
    changing().finally(() => inCluster(': >/tmp/stop')),
  ]);
  return { ...events, seconds: Math.round((Date.now() - began) / 1000) };
}
