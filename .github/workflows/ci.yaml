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
        include:
          - { provider: istio }
          - { provider: kourier }
          - { provider: contour }
          - { provider: istio, files: istioctl, istio: istioctl }
          - { provider: istio, files: istioctl, istio: istioctl, release: 1.11.1 }
          - { provider: istio, files: istio-manifest, istio: 'manifest,existing' }
          - { provider: kourier, files: certificates }
          - { provider: kourier, files: policies }
          - { provider: kourier, files: engine, engine: helm }
          - { provider: kourier, files: engine, engine: flux }
          - { provider: kourier, files: engine, engine: argocd }
    env:
      E2E_PROVIDER: ${{ matrix.provider }}
      E2E_ISTIO: ${{ matrix.istio }}
      E2E_ENGINE: ${{ matrix.engine }}
      E2E_CERT_MANAGER: ${{ matrix.files == 'certificates' && 'true' || '' }}
      # kind's own network plugin enforces them.
      E2E_POLICIES: ${{ matrix.files == 'policies' }}
      E2E_FROM: ${{ matrix.release || '1.22' }}
      E2E_TO: ${{ matrix.release || '1.23' }}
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
      - name: Download istioctl for both releases, and for the minor of Istio before
        if: matrix.provider == 'istio' && !matrix.release
        run: |
          echo "version: '$E2E_TO'" >"$RUNNER_TEMP/istio.yaml"
          node lib/bin/cdk8s-knative.js tools istioctl --config "$RUNNER_TEMP/istio.yaml" --from 1.21
      - name: Download istioctl for the bare-metal example's own release
        if: matrix.release
        run: node lib/bin/cdk8s-knative.js tools istioctl --config examples/bare-metal.yaml
      - uses: azure/setup-helm@v4
        if: matrix.engine == 'helm' || matrix.files == 'istio-manifest'
        with:
          version: v3.19.0
      - name: Download Istio's charts
        if: matrix.files == 'istio-manifest'
        run: |
          for chart in base istiod gateway; do
            helm pull "$chart" --repo https://istio-release.storage.googleapis.com/charts --version 1.29.2 --untar --untardir "$RUNNER_TEMP/charts"
          done
          echo "E2E_ISTIO_CHARTS=$RUNNER_TEMP/charts" >>"$GITHUB_ENV"
      - name: Install Flux
        if: matrix.engine == 'flux'
        run: |
          kubectl apply --server-side -f https://github.com/fluxcd/flux2/releases/download/v2.7.0/install.yaml
          # By default each phase waits 30 seconds for the one before, and a mend waits 10 minutes for the broken commit.
          kubectl patch --namespace flux-system deployment/kustomize-controller --type json --patch '[
            {"op": "add", "path": "/spec/template/spec/containers/0/args/-", "value": "--requeue-dependency=3s"},
            {"op": "add", "path": "/spec/template/spec/containers/0/args/-", "value": "--feature-gates=CancelHealthCheckOnNewRevision=true"}]'
          kubectl rollout status --namespace flux-system deployments --timeout 5m
      - name: Install Argo CD
        if: matrix.engine == 'argocd'
        run: |
          kubectl create namespace argocd
          kubectl apply --server-side --namespace argocd -f https://raw.githubusercontent.com/argoproj/argo-cd/v3.4.3/manifests/install.yaml
          kubectl wait --namespace argocd deployments --all --for condition=Available --timeout 5m
      - name: Find the address at which pods reach this machine
        if: matrix.engine
        run: echo "E2E_GIT_ADDRESS=$(docker inspect e2e-control-plane --format '{{.NetworkSettings.Networks.kind.Gateway}}')" >>"$GITHUB_ENV"
      - run: npm run test:e2e -- ${{ matrix.files && format('e2e/{0}.e2e.ts', matrix.files) }}
      - if: failure()
        run: node lib/bin/cdk8s-knative.js doctor --kubeconfig "$E2E_KUBECONFIG" --context "$E2E_CONTEXT"
