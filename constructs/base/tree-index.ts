import type { IConstruct } from 'constructs';

/**
 * What constructs have filed with `scope` under `name`. A search of the tree would do too, but is quadratic when each
 * construct makes one. It lives on the scope, so it goes with the tree.
 */
export function indexOn<Index>(scope: IConstruct, name: string, create: () => Index): Index {
  const key = Symbol.for(`cdk8s-knative.${name}`);
  if (!(key in scope)) Object.defineProperty(scope, key, { value: create() });
  return Reflect.get(scope, key) as Index;
}

/** False once it, or a scope of it, has been removed. */
export function isInTree(construct: IConstruct): boolean {
  const { scope, id } = construct.node;
  return !scope || (scope.node.tryFindChild(id) === construct && isInTree(scope));
}
