import { describe, expect, test } from '@jest/globals';
import { lastOutput } from '../../../../installer/checks/doctor/container-output.js';
import { explainRevision } from '../../../../installer/checks/doctor/revisions.js';
import { explainPod } from '../../../../installer/checks/doctor/user-pod.js';
import { WithheldValues } from '../../../../core/disclosure/redact.js';
import { maskData } from '../../../../installer/operations/support-bundle/mask.js';
import {
  ago,
  crashing,
  podWarning,
  queueProxyLog,
  REFUSED,
  running,
  userPodStatus,
  waiting,
} from '../../../support/cluster/user-pods.js';

const containers = [
  { name: 'user-container', ports: [{ containerPort: 3000 }], resources: { limits: { memory: '64Mi' } } },
  { name: 'queue-proxy', ports: [{ containerPort: 8012 }] },
];

function explain(status: object, logs: Record<string, string> = {}, events: any[] = []) {
  const pod: any = { apiVersion: 'v1', kind: 'Pod', metadata: { name: 'a' }, spec: { containers }, status };
  return explainPod(pod, { events, log: async (name, previous) => logs[previous ? `${name} before` : name] });
}

describe("a Revision's pod", () => {
  const terminated = { state: crashing().lastState };
  test.each([
    ['backing off', crashing(), 'user-container before'],
    ['that has just exited', terminated, 'user-container'],
    ['between two crashes', { ...crashing(), ...running }, 'user-container before'],
  ])('quotes the run that crashed, of a container %s', async (_, user, log) => {
    expect(await explain(userPodStatus(user), { [log]: 'no such table' })).toMatchObject({
      cause: expect.stringContaining('container user-container crashes with exit code 1'),
      output: ['user-container printed: no such table'],
      isCertain: true,
    });
  });

  test('falls back on the termination message once the log is gone', async () => {
    const logs = { 'user-container before': 'unable to retrieve container logs for containerd://1' };
    const { output } = await explain(userPodStatus(crashing({ message: 'no such table\n' })), logs);
    expect(output).toEqual(['user-container printed: no such table']);
  });

  test.each([
    [
      crashing({ reason: 'OOMKilled', exitCode: 137 }),
      /out of memory \(OOMKilled, limit 64Mi\)/,
      /memory limit/,
    ],
    [crashing({ reason: 'Completed', exitCode: 0 }), /exits with code 0/, /keep running/],
    [crashing({ reason: 'StartError', exitCode: 128 }), /cannot be started/, /command/],
    [waiting('CreateContainerConfigError', 'secret "db" not found'), /secret "db" not found/, /^Create/],
    [waiting('CreateContainerConfigError', 'configmap "db" not found'), /configmap "db"/, /^Create/],
    [waiting('CreateContainerConfigError', "couldn't find key url in Secret a/db"), /key url/, /^Create/],
    [waiting('CreateContainerConfigError', 'image will run as root'), /as root/, /^Correct/],
    [waiting('ErrImagePull', 'not found'), /cannot pull .*not found/, /pull secret/],
  ])('names fault %# of the container, and not queue-proxy', async (user, cause, remedy) => {
    expect(await explain(userPodStatus(user))).toMatchObject({
      cause: expect.stringMatching(cause),
      remedy: expect.stringMatching(remedy),
      isCertain: true,
    });
  });

  test("names queue-proxy's own lack of memory", async () => {
    const { remedy } = await explain(userPodStatus(running, crashing({ reason: 'OOMKilled' })));
    expect(remedy).toContain('queue-sidecar-memory-limit');
  });

  test('blames a liveness probe only for an exit that the kubelet caused', async () => {
    const events = [podWarning('a', 'Unhealthy', 'Liveness probe failed: statuscode: 404', 'user-container')];
    const causeOf = async (exitCode: number) =>
      (await explain(userPodStatus(crashing({ exitCode })), {}, events)).cause;
    expect(await causeOf(137)).toMatch(/stopped by the kubelet.*Liveness probe failed/);
    expect(await causeOf(1)).toContain('crashes');
  });

  test.each([
    [queueProxyLog(REFUSED), 'nothing listens on port 8080'],
    [`Get "http://127.0.0.1:8080/up": ${REFUSED}\n`, 'nothing listens on port 8080'],
    [
      queueProxyLog(REFUSED) + queueProxyLog('HTTP probe did not respond Ready, got status code: 503'),
      'fails its',
    ],
    ['', 'has not found it ready on port 3000'],
  ])("reads queue-proxy's last probe error (%#), past a crash of long ago", async (log, cause) => {
    const user = { ...crashing({ finishedAt: ago(600) }), ...running };
    const found = await explain(userPodStatus(user), { 'queue-proxy': log, 'user-container': 'on :9090' });
    expect(found).toMatchObject({ cause: expect.stringContaining(cause), isCertain: false });
    expect(found.output).toHaveLength(log ? 2 : 1);
    expect(found.output).toContain('user-container printed: on :9090');
  });

  test('quotes a probe that the kubelet runs itself', async () => {
    const events = [
      podWarning('a', 'Unhealthy', 'Readiness probe failed: no file', 'user-container'),
      podWarning('a', 'Unhealthy', 'Readiness probe failed: statuscode: 503', 'queue-proxy'),
    ];
    const { cause } = await explain(userPodStatus({ ...running, ready: false }), {}, events);
    expect(cause).toMatch(/has not passed its probe: .*no file$/);
  });

  test('finds a volume in the events, past the timeout that follows', async () => {
    const creating = userPodStatus(waiting('ContainerCreating'), waiting('ContainerCreating'));
    const events = [
      podWarning('a', 'FailedMount', 'MountVolume.SetUp failed for volume "v" : secret "tls" not found'),
      podWarning('a', 'FailedMount', 'Unable to attach or mount volumes: timed out'),
    ];
    expect(await explain(creating, {}, events)).toMatchObject({
      cause: expect.stringMatching(/does not mount.*secret "tls" not found/),
      isCertain: true,
    });
    expect(await explain(creating)).toEqual({ cause: 'its pod is ContainerCreating', isCertain: false });
  });

  test('names an init container that fails, and passes over one that is done', async () => {
    const withInit = (init: object) => ({
      ...userPodStatus(waiting('PodInitializing'), waiting('PodInitializing')),
      initContainerStatuses: [{ name: 'migrate', restartCount: 0, ...init }],
    });
    expect((await explain(withInit(crashing()))).cause).toContain('container migrate crashes');
    expect((await explain(withInit({ ...running, ready: false }))).cause).toContain('waits for the init');
    expect((await explain(withInit({ state: { terminated: { exitCode: 0 } } }))).cause).not.toContain(
      'migrate',
    );
  });

  test('does not blame containers that are ready', async () => {
    expect((await explain(userPodStatus(running, running))).cause).toContain('its node');
  });

  test("repeats the scheduler's words", async () => {
    const conditions = [{ type: 'PodScheduled', status: 'False', message: '1 Insufficient cpu' }];
    expect((await explain({ conditions })).cause).toBe('no node takes its pod: 1 Insufficient cpu');
  });
});

describe('a Revision that Knative has scaled away', () => {
  const failed = (type: string, reason: string, message: string): any => ({
    apiVersion: 'serving.knative.dev/v1',
    metadata: { name: 'a-00001' },
    status: { conditions: [{ type, status: 'False', reason, message }] },
  });
  const late = failed('ResourcesAvailable', 'ProgressDeadlineExceeded', 'Initial scale was never achieved');
  const unhealthy = podWarning('a', 'Unhealthy', 'Readiness probe failed: statuscode: 503', 'queue-proxy');

  test.each([
    [
      failed('ContainerHealthy', 'ExitCode2', 'Container failed with: bad flag'),
      [],
      /code 2.*printed: bad flag/,
    ],
    [failed('ResourcesAvailable', 'CreateContainerConfigError', 'secret "db" not found'), [], /secret "db"/],
    [late, [podWarning('a', 'Failed', 'Error: secret "db" not found'), unhealthy], /secret "db"/],
    [late, [podWarning('a', 'FailedMount', 'configmap "c" not found')], /does not mount/],
    [late, [unhealthy], /progress deadline: Readiness probe failed.*\$PORT/],
    [late, [], /progress deadline.*\$PORT/],
  ])('is explained by its conditions and the events that remain (%#)', (revision, events, expected) => {
    const { cause, output, remedy } = explainRevision(revision, events)!;
    expect([cause, output, remedy].join(' ')).toMatch(expected);
  });

  test('is not one that never had a pod', () => {
    expect(explainRevision(failed('ContainerHealthy', 'ContainerMissing', 'no image'), [])).toBeUndefined();
  });
});

describe("a container's last output", () => {
  test.each([
    ['panic: no db\n\ngoroutine 1 [running]:\nmain.main()\n\t/app/main.go:9 +0x25\n', 'panic: no db'],
    ['Error: no db\r\n    at main (/app.js:1:7) {\r\n}\r\n\r\nNode.js v20.1.0\r\n', 'Error: no db'],
    ['a\nb\nc\nd\nd\nd\n', 'b | c | d'],
    ['  indented\n', 'indented'],
  ])('leaves out stack frames and repeats (%#)', (log, expected) => {
    expect(lastOutput('app', log, [])).toEqual([`app printed: ${expected}`]);
  });

  test('keeps the end of a long line, and no half of a password', () => {
    const [line] = lastOutput(
      'app',
      `${'x '.repeat(60)}postgres://me:${'hush'.repeat(20)}@db ${'y '.repeat(200)}refused`,
      [],
    );
    expect(line).toMatch(/^app printed: .{0,310}refused$/);
    expect(line).not.toContain('hush');
  });

  test('is left out of a support bundle', () => {
    const [line] = lastOutput('app', 'hush\nhush again', []);
    expect(maskData(new WithheldValues(), `default/a: ${line}`)).toBe('default/a: app printed: [redacted]');
  });
});
