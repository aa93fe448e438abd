# Written by cdk8s-knative. Change the configuration and synthesize again.
apiVersion: batch/v1
kind: Job
metadata:
  name: storage-version-migration-serving-1-22-1
  labels:
    app: storage-version-migration-serving
    app.kubernetes.io/component: storage-version-migration-job
    app.kubernetes.io/managed-by: cdk8s-knative
    app.kubernetes.io/name: knative-serving
    app.kubernetes.io/version: 1.22.1
    cdk8s-knative/component: post-install
    cdk8s-knative/phase: jobs
  namespace: knative-serving
spec:
  backoffLimit: 10
  template:
    metadata:
      labels:
        app: storage-version-migration-serving
        app.kubernetes.io/component: storage-version-migration-job
        app.kubernetes.io/name: knative-serving
        app.kubernetes.io/version: 1.22.1
        sidecar.istio.io/inject: "false"
    spec:
      containers:
        - name: migrate
          args:
            - services.serving.knative.dev
            - configurations.serving.knative.dev
            - revisions.serving.knative.dev
            - routes.serving.knative.dev
            - domainmappings.serving.knative.dev
          image: gcr.io/knative-releases/knative.dev/pkg/apiextensions/storageversion/cmd/migrate@sha256:049f9cb03f4867b3bc4eb6043a33bf8673603fc4ce99c02e7953df049ad63844
          resources:
            limits:
              cpu: "1"
              memory: 1000Mi
            requests:
              cpu: 100m
              memory: 100Mi
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop:
                - ALL
            readOnlyRootFilesystem: true
            runAsNonRoot: true
            seccompProfile:
              type: RuntimeDefault
      restartPolicy: OnFailure
      serviceAccountName: controller
  ttlSecondsAfterFinished: 600
---
apiVersion: batch/v1
kind: Job
metadata:
  name: cleanup-serving-1-22-1
  labels:
    app: cleanup-serving
    app.kubernetes.io/component: cleanup-job
    app.kubernetes.io/managed-by: cdk8s-knative
    app.kubernetes.io/name: knative-serving
    app.kubernetes.io/version: 1.22.1
    cdk8s-knative/component: post-install
    cdk8s-knative/phase: jobs
  namespace: knative-serving
spec:
  backoffLimit: 10
  template:
    metadata:
      labels:
        app: cleanup-migration-serving
        app.kubernetes.io/component: cleanup-job
        app.kubernetes.io/name: knative-serving
        app.kubernetes.io/version: 1.22.1
        sidecar.istio.io/inject: "false"
    spec:
      containers:
        - name: cleanup
          env:
            - name: SYSTEM_NAMESPACE
              valueFrom:
                fieldRef:
                  fieldPath: metadata.namespace
          image: gcr.io/knative-releases/knative.dev/serving/pkg/cleanup/cmd/cleanup@sha256:6f771871352be1f9266615b119d85d949c7acf305316de021dd9c17c3d92e219
          resources:
            limits:
              cpu: "1"
              memory: 1000Mi
            requests:
              cpu: 100m
              memory: 100Mi
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop:
                - ALL
            readOnlyRootFilesystem: true
            runAsNonRoot: true
            seccompProfile:
              type: RuntimeDefault
      restartPolicy: OnFailure
      serviceAccountName: controller
  ttlSecondsAfterFinished: 600
# End of extras/post-install-jobs.yaml from cdk8s-knative. Keep this line.
