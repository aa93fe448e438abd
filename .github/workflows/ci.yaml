name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
          cache: npm
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: .ci/run

  e2e:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        provider: [istio, kourier, contour]
    env:
      E2E_PROVIDER: ${{ matrix.provider }}
      E2E_FROM: '1.22'
      E2E_TO: '1.23'
      E2E_KUBECONFIG: kind.kubeconfig
      E2E_CONTEXT: kind-e2e
      E2E_CONFIG: test/e2e/kind.yaml
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
          cache: npm
      - uses: helm/kind-action@v1
        with:
          cluster_name: e2e
          version: v0.31.0
          node_image: kindest/node:v1.34.3
          kubectl_version: v1.34.3
      - run: kind get kubeconfig --name e2e >"$E2E_KUBECONFIG"
      - run: npm ci
      - name: Download istioctl for both releases
        if: matrix.provider == 'istio'
        run: |
          echo "version: '$E2E_TO'" >"$RUNNER_TEMP/istio.yaml"
          node lib/bin/cdk8s-knative.js tools istioctl --config "$RUNNER_TEMP/istio.yaml" --from "$E2E_FROM"
      - run: npm run test:e2e
      - if: failure()
        run: node lib/bin/cdk8s-knative.js doctor --kubeconfig "$E2E_KUBECONFIG" --context "$E2E_CONTEXT"
