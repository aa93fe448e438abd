const labels = { app: 'a' };
const container = (name: string) => ({
  name,
  image: 'example.com/a:1',
  env: [
    { name: 'A', value: '1' },
    { name: 'B', value: '' },
    { name: 'C', value: '3' },
  ],
  args: ['--a', '--b'],
  resources: { limits: { cpu: '1000m', memory: '1024Mi' } },
  securityContext: { allowPrivilegeEscalation: false, runAsUser: 0, readOnlyRootFilesystem: true },
});
const DEPLOYMENT = {
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  spec: {
    replicas: 0,
    revisionHistoryLimit: 0,
    selector: { matchLabels: labels },
    template: {
      metadata: { labels },
      spec: {
        hostNetwork: false,
        automountServiceAccountToken: false,
        nodeSelector: { zone: 'a', disk: '' },
        tolerations: [{ key: 'a', operator: 'Exists', effect: 'NoExecute', tolerationSeconds: 0 }],
        initContainers: [container('one'), { name: 'two', image: 'example.com/a:1' }],
        containers: [{ name: 'main', image: 'example.com/a:1', ports: [{ containerPort: 80 }] }],
      },
    },
  },
};

/** Objects with zero values, keyed and atomic lists, atomic maps, and quantities that the server respells. */
export const SAMPLES = [
  DEPLOYMENT,
  DEPLOYMENT,
  DEPLOYMENT,
  { apiVersion: 'v1', kind: 'ConfigMap', metadata: { labels }, data: { a: '', b: '1000m', c: 'false' } },
  { apiVersion: 'policy/v1', kind: 'PodDisruptionBudget', spec: { maxUnavailable: 0 } },
  {
    apiVersion: 'v1',
    kind: 'Service',
    spec: {
      selector: { a: 'b', c: 'd' },
      publishNotReadyAddresses: false,
      ports: [
        { name: 'a', port: 80 },
        { name: 'b', port: 81 },
      ],
    },
  },
];

type Path = (string | number)[];

/** Every small edit of an object. Each also applies to its live form, and does nothing where that lacks the field. */
export function editsOf(object: any): ((target: any) => any)[] {
  const editAt = (path: Path, change: (parent: any, key: any) => unknown) => (target: any) => {
    const copy = JSON.parse(JSON.stringify(target));
    const parent = path.slice(0, -1).reduce((value, step) => value?.[step], copy);
    if (parent) change(parent, path.at(-1));
    return copy;
  };
  const set = (path: Path, value: unknown) => editAt(path, (parent, key) => (parent[key] = value));
  const within = (value: any, path: Path): ((target: any) => any)[] => {
    // An immutable field, or one that would start pods.
    if (['selector.matchLabels', 'replicas'].some((name) => path.join('.').startsWith(`spec.${name}`)))
      return [];
    const inner = typeof value === 'object' ? Object.entries(value) : [];
    const other = { boolean: !value, number: value + 1, string: value === '1000m' ? '1' : `${value}x` }[
      typeof value as string
    ];
    return [
      editAt(path, (parent, key) => (Array.isArray(parent) ? parent.splice(key, 1) : delete parent[key])),
      ...(other === undefined ? [] : [set(path, other)]),
      ...(Array.isArray(value) ? Array(3).fill(editAt(path, (parent, key) => parent[key]?.reverse())) : []),
      ...inner.flatMap(([key, each]) => within(each, [...path, Array.isArray(value) ? Number(key) : key])),
    ];
  };
  const additions: Record<string, Path[]> = {
    PodDisruptionBudget: [['spec', 'selector']],
    Deployment: [
      ['spec', 'strategy'],
      ['spec', 'template', 'spec', 'affinity'],
    ],
  };
  return [
    ...Object.entries(object.spec ?? object.data).flatMap(([key, value]) =>
      within(value, [object.spec ? 'spec' : 'data', key]),
    ),
    ...(additions[object.kind] ?? []).map((path) => set(path, {})),
  ];
}
