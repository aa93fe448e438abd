# Written by cdk8s-knative. Change the configuration and synthesize again.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: activator
  labels:
    app.kubernetes.io/component: activator
    app.kubernetes.io/managed-by: cdk8s-knative
    app.kubernetes.io/name: knative-serving
    app.kubernetes.io/version: 1.22.1
    cdk8s-knative/component: serving-core
    cdk8s-knative/phase: workloads
  namespace: knative-serving
spec:
  selector:
    matchLabels:
      app: activator
      role: activator
  template:
    metadata:
      labels:
        app: activator
        app.kubernetes.io/component: activator
        app.kubernetes.io/name: knative-serving
        app.kubernetes.io/version: 1.22.1
        role: activator
    spec:
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - podAffinityTerm:
                labelSelector:
                  matchLabels:
                    app: activator
                topologyKey: kubernetes.io/hostname
              weight: 100
      containers:
        - name: activator
          env:
            - name: GOGC
              value: "500"
            - name: POD_NAME
              valueFrom:
                fieldRef:
                  fieldPath: metadata.name
            - name: POD_IP
              valueFrom:
                fieldRef:
                  fieldPath: status.podIP
            - name: SYSTEM_NAMESPACE
              valueFrom:
                fieldRef:
                  fieldPath: metadata.namespace
            - name: CONFIG_LOGGING_NAME
              value: config-logging
            - name: CONFIG_OBSERVABILITY_NAME
              value: config-observability
          image: gcr.io/knative-releases/knative.dev/serving/cmd/activator@sha256:5deaef961fef8d1417f6d4a4dfae2fc338f2d30d72c4ad58c3ab392b2c04705b
          livenessProbe:
            failureThreshold: 12
            httpGet:
              port: 8012
            initialDelaySeconds: 15
            periodSeconds: 10
          ports:
            - name: metrics
              containerPort: 9090
            - name: profiling
              containerPort: 8008
            - name: http1
              containerPort: 8012
            - name: h2c
              containerPort: 8013
          readinessProbe:
            failureThreshold: 5
            httpGet:
              port: 8012
            periodSeconds: 5
          resources:
            limits:
              cpu: "1"
              memory: 600Mi
            requests:
              cpu: 300m
              memory: 60Mi
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop:
                - ALL
            readOnlyRootFilesystem: true
            runAsNonRoot: true
            seccompProfile:
              type: RuntimeDefault
      serviceAccountName: activator
      terminationGracePeriodSeconds: 600
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: activator
  labels:
    app.kubernetes.io/component: activator
    app.kubernetes.io/managed-by: cdk8s-knative
    app.kubernetes.io/name: knative-serving
    app.kubernetes.io/version: 1.22.1
    cdk8s-knative/component: serving-core
    cdk8s-knative/phase: workloads
  namespace: knative-serving
spec:
  maxReplicas: 20
  metrics:
    - resource:
        name: cpu
        target:
          averageUtilization: 100
          type: Utilization
      type: Resource
  minReplicas: 1
  scaleTargetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: activator
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: activator-pdb
  labels:
    app.kubernetes.io/component: activator
    app.kubernetes.io/managed-by: cdk8s-knative
    app.kubernetes.io/name: knative-serving
    app.kubernetes.io/version: 1.22.1
    cdk8s-knative/component: serving-core
    cdk8s-knative/phase: workloads
  namespace: knative-serving
spec:
  minAvailable: 80%
  selector:
    matchLabels:
      app: activator
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: autoscaler
  labels:
    app.kubernetes.io/component: autoscaler
    app.kubernetes.io/managed-by: cdk8s-knative
    app.kubernetes.io/name: knative-serving
    app.kubernetes.io/version: 1.22.1
    cdk8s-knative/component: serving-core
    cdk8s-knative/phase: workloads
  namespace: knative-serving
spec:
  replicas: 1
  selector:
    matchLabels:
      app: autoscaler
  strategy:
    rollingUpdate:
      maxUnavailable: 0
    type: RollingUpdate
  template:
    metadata:
      labels:
        app: autoscaler
        app.kubernetes.io/component: autoscaler
        app.kubernetes.io/name: knative-serving
        app.kubernetes.io/version: 1.22.1
    spec:
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - podAffinityTerm:
                labelSelector:
                  matchLabels:
                    app: autoscaler
                topologyKey: kubernetes.io/hostname
              weight: 100
      containers:
        - name: autoscaler
          env:
            - name: POD_NAME
              valueFrom:
                fieldRef:
                  fieldPath: metadata.name
            - name: POD_IP
              valueFrom:
                fieldRef:
                  fieldPath: status.podIP
            - name: SYSTEM_NAMESPACE
              valueFrom:
                fieldRef:
                  fieldPath: metadata.namespace
            - name: CONFIG_LOGGING_NAME
              value: config-logging
            - name: CONFIG_OBSERVABILITY_NAME
              value: config-observability
          image: gcr.io/knative-releases/knative.dev/serving/cmd/autoscaler@sha256:5bae38655d87df86b041083fbe51791816473245f752432ba9b85a7b12f73cd5
          livenessProbe:
            failureThreshold: 6
            httpGet:
              port: 8080
          ports:
            - name: metrics
              containerPort: 9090
            - name: profiling
              containerPort: 8008
            - name: websocket
              containerPort: 8080
          readinessProbe:
            httpGet:
              port: 8080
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
      serviceAccountName: controller
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: controller
  labels:
    app.kubernetes.io/component: controller
    app.kubernetes.io/managed-by: cdk8s-knative
    app.kubernetes.io/name: knative-serving
    app.kubernetes.io/version: 1.22.1
    cdk8s-knative/component: serving-core
    cdk8s-knative/phase: workloads
  namespace: knative-serving
spec:
  selector:
    matchLabels:
      app: controller
  template:
    metadata:
      labels:
        app: controller
        app.kubernetes.io/component: controller
        app.kubernetes.io/name: knative-serving
        app.kubernetes.io/version: 1.22.1
    spec:
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - podAffinityTerm:
                labelSelector:
                  matchLabels:
                    app: controller
                topologyKey: kubernetes.io/hostname
              weight: 100
      containers:
        - name: controller
          env:
            - name: POD_NAME
              valueFrom:
                fieldRef:
                  fieldPath: metadata.name
            - name: SYSTEM_NAMESPACE
              valueFrom:
                fieldRef:
                  fieldPath: metadata.namespace
            - name: CONFIG_LOGGING_NAME
              value: config-logging
            - name: CONFIG_OBSERVABILITY_NAME
              value: config-observability
          image: gcr.io/knative-releases/knative.dev/serving/cmd/controller@sha256:94329d85200c2fc31ed1166a26568ca1357376c149c147e71f400cf28be3c816
          livenessProbe:
            failureThreshold: 6
            httpGet:
              path: /health
              port: probes
              scheme: HTTP
            periodSeconds: 5
          ports:
            - name: metrics
              containerPort: 9090
            - name: profiling
              containerPort: 8008
            - name: probes
              containerPort: 8080
          readinessProbe:
            failureThreshold: 3
            httpGet:
              path: /readiness
              port: probes
              scheme: HTTP
            periodSeconds: 5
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
      serviceAccountName: controller
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: webhook
  labels:
    app.kubernetes.io/component: webhook
    app.kubernetes.io/managed-by: cdk8s-knative
    app.kubernetes.io/name: knative-serving
    app.kubernetes.io/version: 1.22.1
    cdk8s-knative/component: serving-core
    cdk8s-knative/phase: workloads
  namespace: knative-serving
spec:
  selector:
    matchLabels:
      app: webhook
      role: webhook
  template:
    metadata:
      labels:
        app: webhook
        app.kubernetes.io/component: webhook
        app.kubernetes.io/name: knative-serving
        app.kubernetes.io/version: 1.22.1
        role: webhook
    spec:
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - podAffinityTerm:
                labelSelector:
                  matchLabels:
                    app: webhook
                topologyKey: kubernetes.io/hostname
              weight: 100
      containers:
        - name: webhook
          env:
            - name: POD_NAME
              valueFrom:
                fieldRef:
                  fieldPath: metadata.name
            - name: SYSTEM_NAMESPACE
              valueFrom:
                fieldRef:
                  fieldPath: metadata.namespace
            - name: CONFIG_LOGGING_NAME
              value: config-logging
            - name: CONFIG_OBSERVABILITY_NAME
              value: config-observability
            - name: WEBHOOK_NAME
              value: webhook
            - name: WEBHOOK_PORT
              value: "8443"
          image: gcr.io/knative-releases/knative.dev/serving/cmd/webhook@sha256:8470456be214e93a84e3c7b79a632aa9978bd8ecda553feaa47878a2c24ab84d
          livenessProbe:
            failureThreshold: 6
            httpGet:
              port: 8443
              scheme: HTTPS
            initialDelaySeconds: 20
            periodSeconds: 10
          ports:
            - name: metrics
              containerPort: 9090
            - name: profiling
              containerPort: 8008
            - name: https-webhook
              containerPort: 8443
          readinessProbe:
            httpGet:
              port: 8443
              scheme: HTTPS
            periodSeconds: 1
          resources:
            limits:
              cpu: 500m
              memory: 500Mi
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
      serviceAccountName: controller
      terminationGracePeriodSeconds: 300
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: webhook
  labels:
    app.kubernetes.io/component: webhook
    app.kubernetes.io/managed-by: cdk8s-knative
    app.kubernetes.io/name: knative-serving
    app.kubernetes.io/version: 1.22.1
    cdk8s-knative/component: serving-core
    cdk8s-knative/phase: workloads
  namespace: knative-serving
spec:
  maxReplicas: 5
  metrics:
    - resource:
        name: cpu
        target:
          averageUtilization: 100
          type: Utilization
      type: Resource
  minReplicas: 1
  scaleTargetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: webhook
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: webhook-pdb
  labels:
    app.kubernetes.io/component: webhook
    app.kubernetes.io/managed-by: cdk8s-knative
    app.kubernetes.io/name: knative-serving
    app.kubernetes.io/version: 1.22.1
    cdk8s-knative/component: serving-core
    cdk8s-knative/phase: workloads
  namespace: knative-serving
spec:
  minAvailable: 80%
  selector:
    matchLabels:
      app: webhook
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: config.webhook.serving.knative.dev
  labels:
    app.kubernetes.io/component: webhook
    app.kubernetes.io/managed-by: cdk8s-knative
    app.kubernetes.io/name: knative-serving
    app.kubernetes.io/version: 1.22.1
    cdk8s-knative/component: serving-core
    cdk8s-knative/phase: workloads
webhooks:
  - name: config.webhook.serving.knative.dev
    admissionReviewVersions:
      - v1
      - v1beta1
    clientConfig:
      service:
        name: webhook
        namespace: knative-serving
    failurePolicy: Fail
    objectSelector:
      matchExpressions:
        - key: app.kubernetes.io/name
          operator: In
          values:
            - knative-serving
        - key: app.kubernetes.io/component
          operator: In
          values:
            - autoscaler
            - controller
            - logging
            - networking
            - observability
            - tracing
            - net-certmanager
    sideEffects: None
    timeoutSeconds: 10
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: webhook.serving.knative.dev
  labels:
    app.kubernetes.io/component: webhook
    app.kubernetes.io/managed-by: cdk8s-knative
    app.kubernetes.io/name: knative-serving
    app.kubernetes.io/version: 1.22.1
    cdk8s-knative/component: serving-core
    cdk8s-knative/phase: workloads
webhooks:
  - name: webhook.serving.knative.dev
    admissionReviewVersions:
      - v1
      - v1beta1
    clientConfig:
      service:
        name: webhook
        namespace: knative-serving
    failurePolicy: Fail
    sideEffects: None
    timeoutSeconds: 10
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: validation.webhook.serving.knative.dev
  labels:
    app.kubernetes.io/component: webhook
    app.kubernetes.io/managed-by: cdk8s-knative
    app.kubernetes.io/name: knative-serving
    app.kubernetes.io/version: 1.22.1
    cdk8s-knative/component: serving-core
    cdk8s-knative/phase: workloads
webhooks:
  - name: validation.webhook.serving.knative.dev
    admissionReviewVersions:
      - v1
      - v1beta1
    clientConfig:
      service:
        name: webhook
        namespace: knative-serving
    failurePolicy: Fail
    sideEffects: None
    timeoutSeconds: 10
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: autoscaler-hpa
  labels:
    app.kubernetes.io/component: autoscaler-hpa
    app.kubernetes.io/managed-by: cdk8s-knative
    app.kubernetes.io/name: knative-serving
    app.kubernetes.io/version: 1.22.1
    autoscaling.knative.dev/autoscaler-provider: hpa
    cdk8s-knative/component: serving-hpa
    cdk8s-knative/phase: workloads
  namespace: knative-serving
spec:
  selector:
    matchLabels:
      app: autoscaler-hpa
  template:
    metadata:
      labels:
        app: autoscaler-hpa
        app.kubernetes.io/component: autoscaler-hpa
        app.kubernetes.io/name: knative-serving
        app.kubernetes.io/version: 1.22.1
    spec:
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - podAffinityTerm:
                labelSelector:
                  matchLabels:
                    app: autoscaler-hpa
                topologyKey: kubernetes.io/hostname
              weight: 100
      containers:
        - name: autoscaler-hpa
          env:
            - name: SYSTEM_NAMESPACE
              valueFrom:
                fieldRef:
                  fieldPath: metadata.namespace
            - name: CONFIG_LOGGING_NAME
              value: config-logging
            - name: CONFIG_OBSERVABILITY_NAME
              value: config-observability
          image: gcr.io/knative-releases/knative.dev/serving/cmd/autoscaler-hpa@sha256:5e5cb34096b58befe77e9c27f003cde97e7707e9dd047e1d50786892cb566dbf
          livenessProbe:
            failureThreshold: 5
            httpGet:
              path: /health
              port: probes
              scheme: HTTP
            periodSeconds: 5
          ports:
            - name: metrics
              containerPort: 9090
            - name: profiling
              containerPort: 8008
            - name: probes
              containerPort: 8080
          readinessProbe:
            failureThreshold: 5
            httpGet:
              path: /readiness
              port: probes
              scheme: HTTP
            periodSeconds: 5
          resources:
            limits:
              cpu: 300m
              memory: 400Mi
            requests:
              cpu: 30m
              memory: 40Mi
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop:
                - ALL
            readOnlyRootFilesystem: true
            runAsNonRoot: true
            seccompProfile:
              type: RuntimeDefault
      serviceAccountName: controller
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: net-istio-controller
  labels:
    app.kubernetes.io/component: net-istio
    app.kubernetes.io/managed-by: cdk8s-knative
    app.kubernetes.io/name: knative-serving
    app.kubernetes.io/version: 1.22.1
    cdk8s-knative/component: net-istio
    cdk8s-knative/phase: workloads
    networking.knative.dev/ingress-provider: istio
  namespace: knative-serving
spec:
  selector:
    matchLabels:
      app: net-istio-controller
  template:
    metadata:
      labels:
        app: net-istio-controller
        app.kubernetes.io/component: net-istio
        app.kubernetes.io/name: knative-serving
        app.kubernetes.io/version: 1.22.1
        sidecar.istio.io/inject: "false"
    spec:
      containers:
        - name: controller
          env:
            - name: SYSTEM_NAMESPACE
              valueFrom:
                fieldRef:
                  fieldPath: metadata.namespace
            - name: CONFIG_LOGGING_NAME
              value: config-logging
            - name: CONFIG_OBSERVABILITY_NAME
              value: config-observability
            - name: ENABLE_SECRET_INFORMER_FILTERING_BY_CERT_UID
              value: "false"
            - name: METRICS_DOMAIN
              value: knative.dev/net-istio
          image: gcr.io/knative-releases/knative.dev/net-istio/cmd/controller@sha256:61d0004be98355e09a13a8aa1b8006f2cbd91a45944e9e088b45d06901b372f6
          livenessProbe:
            failureThreshold: 6
            httpGet:
              path: /health
              port: probes
              scheme: HTTP
            periodSeconds: 5
          ports:
            - name: metrics
              containerPort: 9090
            - name: profiling
              containerPort: 8008
            - name: probes
              containerPort: 8080
          readinessProbe:
            failureThreshold: 3
            httpGet:
              path: /readiness
              port: probes
              scheme: HTTP
            periodSeconds: 5
          resources:
            limits:
              cpu: 300m
              memory: 400Mi
            requests:
              cpu: 30m
              memory: 40Mi
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop:
                - ALL
            readOnlyRootFilesystem: true
            runAsNonRoot: true
            seccompProfile:
              type: RuntimeDefault
      serviceAccountName: controller
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: net-istio-webhook
  labels:
    app.kubernetes.io/component: net-istio
    app.kubernetes.io/managed-by: cdk8s-knative
    app.kubernetes.io/name: knative-serving
    app.kubernetes.io/version: 1.22.1
    cdk8s-knative/component: net-istio
    cdk8s-knative/phase: workloads
    networking.knative.dev/ingress-provider: istio
  namespace: knative-serving
spec:
  selector:
    matchLabels:
      app: net-istio-webhook
      role: net-istio-webhook
  template:
    metadata:
      labels:
        app: net-istio-webhook
        app.kubernetes.io/component: net-istio
        app.kubernetes.io/name: knative-serving
        app.kubernetes.io/version: 1.22.1
        role: net-istio-webhook
    spec:
      containers:
        - name: webhook
          env:
            - name: SYSTEM_NAMESPACE
              valueFrom:
                fieldRef:
                  fieldPath: metadata.namespace
            - name: CONFIG_LOGGING_NAME
              value: config-logging
            - name: CONFIG_OBSERVABILITY_NAME
              value: config-observability
            - name: METRICS_DOMAIN
              value: knative.dev/net-istio
            - name: WEBHOOK_NAME
              value: net-istio-webhook
            - name: WEBHOOK_PORT
              value: "8443"
          image: gcr.io/knative-releases/knative.dev/net-istio/cmd/webhook@sha256:d2b95b499d71107060f9c8d523314bb26d8f95e7c558c2472d2e61a3ce2d1462
          livenessProbe:
            failureThreshold: 6
            httpGet:
              port: 8443
              scheme: HTTPS
            initialDelaySeconds: 20
            periodSeconds: 10
          ports:
            - name: metrics
              containerPort: 9090
            - name: profiling
              containerPort: 8008
            - name: https-webhook
              containerPort: 8443
          readinessProbe:
            failureThreshold: 3
            httpGet:
              port: 8443
              scheme: HTTPS
            periodSeconds: 1
          resources:
            limits:
              cpu: 200m
              memory: 200Mi
            requests:
              cpu: 20m
              memory: 20Mi
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop:
                - ALL
            runAsNonRoot: true
            seccompProfile:
              type: RuntimeDefault
      serviceAccountName: controller
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: config.webhook.istio.networking.internal.knative.dev
  labels:
    app.kubernetes.io/component: net-istio
    app.kubernetes.io/managed-by: cdk8s-knative
    app.kubernetes.io/name: knative-serving
    app.kubernetes.io/version: 1.22.1
    cdk8s-knative/component: net-istio
    cdk8s-knative/phase: workloads
    networking.knative.dev/ingress-provider: istio
webhooks:
  - name: config.webhook.istio.networking.internal.knative.dev
    admissionReviewVersions:
      - v1
      - v1beta1
    clientConfig:
      service:
        name: net-istio-webhook
        namespace: knative-serving
    failurePolicy: Fail
    objectSelector:
      matchLabels:
        app.kubernetes.io/component: net-istio
        app.kubernetes.io/name: knative-serving
    sideEffects: None
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: webhook.istio.networking.internal.knative.dev
  labels:
    app.kubernetes.io/component: net-istio
    app.kubernetes.io/managed-by: cdk8s-knative
    app.kubernetes.io/name: knative-serving
    app.kubernetes.io/version: 1.22.1
    cdk8s-knative/component: net-istio
    cdk8s-knative/phase: workloads
    networking.knative.dev/ingress-provider: istio
webhooks:
  - name: webhook.istio.networking.internal.knative.dev
    admissionReviewVersions:
      - v1
      - v1beta1
    clientConfig:
      service:
        name: net-istio-webhook
        namespace: knative-serving
    failurePolicy: Fail
    objectSelector:
      matchExpressions:
        - key: serving.knative.dev/configuration
          operator: Exists
    sideEffects: None
# End of 50-workloads.yaml from cdk8s-knative. Keep this line.
