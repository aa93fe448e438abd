# Written by cdk8s-knative. Change the configuration and synthesize again.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: services.serving.knative.dev
  labels:
    app.kubernetes.io/managed-by: cdk8s-knative
    app.kubernetes.io/name: knative-serving
    app.kubernetes.io/version: 1.22.1
    cdk8s-knative/component: serving-crds
    cdk8s-knative/phase: crds
    duck.knative.dev/addressable: "true"
    duck.knative.dev/podspecable: "true"
    knative.dev/crd-install: "true"
spec:
  group: serving.knative.dev
  names:
    kind: Service
    categories:
      - all
      - knative
      - serving
    plural: services
    shortNames:
      - kservice
      - ksvc
    singular: service
  scope: Namespaced
  versions:
    - name: v1
      additionalPrinterColumns:
        - name: URL
          jsonPath: .status.url
          type: string
        - name: LatestCreated
          jsonPath: .status.latestCreatedRevisionName
          type: string
        - name: LatestReady
          jsonPath: .status.latestReadyRevisionName
          type: string
        - name: Ready
          jsonPath: .status.conditions[?(@.type=='Ready')].status
          type: string
        - name: Reason
          jsonPath: .status.conditions[?(@.type=='Ready')].reason
          type: string
      schema:
        openAPIV3Schema:
          description: An application that scales with its requests. It owns a Configuration and a Route.
          properties:
            apiVersion:
              type: string
            kind:
              type: string
            metadata:
              type: object
            spec:
              description: What to run, and where requests go.
              properties:
                template:
                  description: Each change here creates a Revision.
                  properties:
                    metadata:
                      description: Name, labels and annotations of the next Revision.
                      properties:
                        name:
                          description: The Revision's name, new with every change. Generated when absent.
                          type: string
                        annotations:
                          additionalProperties:
                            type: string
                          description: Annotations for the Revision, such as its scaling bounds.
                          type: object
                        finalizers:
                          description: Finalizers for the Revision.
                          items:
                            type: string
                          type: array
                        labels:
                          additionalProperties:
                            type: string
                          description: Labels for the Revision and its pods.
                          type: object
                        namespace:
                          description: "Has no effect: a Revision lives in its owner's namespace."
                          type: string
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    spec:
                      description: A Revision's pods, and its limits on requests.
                      properties:
                        affinity:
                          description: Allowed only with kubernetes.podspec-affinity enabled in config-features.
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        automountServiceAccountToken:
                          type: boolean
                        containerConcurrency:
                          description: The most requests that one pod handles at once. 0 means no limit.
                          format: int64
                          type: integer
                        containers:
                          description: What each pod runs. Of several, exactly one names a port.
                          items:
                            properties:
                              name:
                                type: string
                              args:
                                items:
                                  type: string
                                type: array
                                x-kubernetes-list-type: atomic
                              command:
                                items:
                                  type: string
                                type: array
                                x-kubernetes-list-type: atomic
                              env:
                                items:
                                  properties:
                                    name:
                                      type: string
                                    value:
                                      type: string
                                    valueFrom:
                                      properties:
                                        configMapKeyRef:
                                          properties:
                                            name:
                                              default: ""
                                              type: string
                                            key:
                                              type: string
                                            optional:
                                              type: boolean
                                          required:
                                            - key
                                          type: object
                                          x-kubernetes-map-type: atomic
                                        fieldRef:
                                          description: Allowed only with kubernetes.podspec-fieldref enabled in config-features.
                                          type: object
                                          x-kubernetes-map-type: atomic
                                          x-kubernetes-preserve-unknown-fields: true
                                        resourceFieldRef:
                                          description: Allowed only with kubernetes.podspec-fieldref enabled in config-features.
                                          type: object
                                          x-kubernetes-map-type: atomic
                                          x-kubernetes-preserve-unknown-fields: true
                                        secretKeyRef:
                                          properties:
                                            name:
                                              default: ""
                                              type: string
                                            key:
                                              type: string
                                            optional:
                                              type: boolean
                                          required:
                                            - key
                                          type: object
                                          x-kubernetes-map-type: atomic
                                      type: object
                                  required:
                                    - name
                                  type: object
                                type: array
                                x-kubernetes-list-map-keys:
                                  - name
                                x-kubernetes-list-type: map
                              envFrom:
                                items:
                                  properties:
                                    configMapRef:
                                      properties:
                                        name:
                                          default: ""
                                          type: string
                                        optional:
                                          type: boolean
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    prefix:
                                      type: string
                                    secretRef:
                                      properties:
                                        name:
                                          default: ""
                                          type: string
                                        optional:
                                          type: boolean
                                      type: object
                                      x-kubernetes-map-type: atomic
                                  type: object
                                type: array
                                x-kubernetes-list-type: atomic
                              image:
                                type: string
                              imagePullPolicy:
                                type: string
                              livenessProbe:
                                properties:
                                  exec:
                                    properties:
                                      command:
                                        items:
                                          type: string
                                        type: array
                                        x-kubernetes-list-type: atomic
                                    type: object
                                  failureThreshold:
                                    format: int32
                                    type: integer
                                  grpc:
                                    properties:
                                      port:
                                        format: int32
                                        type: integer
                                      service:
                                        default: ""
                                        type: string
                                    type: object
                                  httpGet:
                                    properties:
                                      host:
                                        type: string
                                      httpHeaders:
                                        items:
                                          properties:
                                            name:
                                              type: string
                                            value:
                                              type: string
                                          required:
                                            - name
                                            - value
                                          type: object
                                        type: array
                                        x-kubernetes-list-type: atomic
                                      path:
                                        type: string
                                      port:
                                        anyOf:
                                          - type: integer
                                          - type: string
                                        x-kubernetes-int-or-string: true
                                      scheme:
                                        type: string
                                    type: object
                                  initialDelaySeconds:
                                    format: int32
                                    type: integer
                                  periodSeconds:
                                    format: int32
                                    type: integer
                                  successThreshold:
                                    format: int32
                                    type: integer
                                  tcpSocket:
                                    properties:
                                      host:
                                        type: string
                                      port:
                                        anyOf:
                                          - type: integer
                                          - type: string
                                        x-kubernetes-int-or-string: true
                                    type: object
                                  timeoutSeconds:
                                    format: int32
                                    type: integer
                                type: object
                              ports:
                                items:
                                  properties:
                                    name:
                                      type: string
                                    containerPort:
                                      format: int32
                                      type: integer
                                    protocol:
                                      default: TCP
                                      type: string
                                  type: object
                                type: array
                              readinessProbe:
                                properties:
                                  exec:
                                    properties:
                                      command:
                                        items:
                                          type: string
                                        type: array
                                        x-kubernetes-list-type: atomic
                                    type: object
                                  failureThreshold:
                                    format: int32
                                    type: integer
                                  grpc:
                                    properties:
                                      port:
                                        format: int32
                                        type: integer
                                      service:
                                        default: ""
                                        type: string
                                    type: object
                                  httpGet:
                                    properties:
                                      host:
                                        type: string
                                      httpHeaders:
                                        items:
                                          properties:
                                            name:
                                              type: string
                                            value:
                                              type: string
                                          required:
                                            - name
                                            - value
                                          type: object
                                        type: array
                                        x-kubernetes-list-type: atomic
                                      path:
                                        type: string
                                      port:
                                        anyOf:
                                          - type: integer
                                          - type: string
                                        x-kubernetes-int-or-string: true
                                      scheme:
                                        type: string
                                    type: object
                                  initialDelaySeconds:
                                    format: int32
                                    type: integer
                                  periodSeconds:
                                    format: int32
                                    type: integer
                                  successThreshold:
                                    format: int32
                                    type: integer
                                  tcpSocket:
                                    properties:
                                      host:
                                        type: string
                                      port:
                                        anyOf:
                                          - type: integer
                                          - type: string
                                        x-kubernetes-int-or-string: true
                                    type: object
                                  timeoutSeconds:
                                    format: int32
                                    type: integer
                                type: object
                              resources:
                                properties:
                                  limits:
                                    additionalProperties:
                                      anyOf:
                                        - type: integer
                                        - type: string
                                      pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                      x-kubernetes-int-or-string: true
                                    type: object
                                  requests:
                                    additionalProperties:
                                      anyOf:
                                        - type: integer
                                        - type: string
                                      pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                      x-kubernetes-int-or-string: true
                                    type: object
                                type: object
                              securityContext:
                                properties:
                                  allowPrivilegeEscalation:
                                    type: boolean
                                  capabilities:
                                    properties:
                                      add:
                                        items:
                                          type: string
                                        type: array
                                        x-kubernetes-list-type: atomic
                                      drop:
                                        items:
                                          type: string
                                        type: array
                                        x-kubernetes-list-type: atomic
                                    type: object
                                  privileged:
                                    type: boolean
                                  readOnlyRootFilesystem:
                                    type: boolean
                                  runAsGroup:
                                    format: int64
                                    type: integer
                                  runAsNonRoot:
                                    type: boolean
                                  runAsUser:
                                    format: int64
                                    type: integer
                                  seccompProfile:
                                    properties:
                                      localhostProfile:
                                        type: string
                                      type:
                                        type: string
                                    required:
                                      - type
                                    type: object
                                type: object
                              startupProbe:
                                properties:
                                  exec:
                                    properties:
                                      command:
                                        items:
                                          type: string
                                        type: array
                                        x-kubernetes-list-type: atomic
                                    type: object
                                  failureThreshold:
                                    format: int32
                                    type: integer
                                  grpc:
                                    properties:
                                      port:
                                        format: int32
                                        type: integer
                                      service:
                                        default: ""
                                        type: string
                                    type: object
                                  httpGet:
                                    properties:
                                      host:
                                        type: string
                                      httpHeaders:
                                        items:
                                          properties:
                                            name:
                                              type: string
                                            value:
                                              type: string
                                          required:
                                            - name
                                            - value
                                          type: object
                                        type: array
                                        x-kubernetes-list-type: atomic
                                      path:
                                        type: string
                                      port:
                                        anyOf:
                                          - type: integer
                                          - type: string
                                        x-kubernetes-int-or-string: true
                                      scheme:
                                        type: string
                                    type: object
                                  initialDelaySeconds:
                                    format: int32
                                    type: integer
                                  periodSeconds:
                                    format: int32
                                    type: integer
                                  successThreshold:
                                    format: int32
                                    type: integer
                                  tcpSocket:
                                    properties:
                                      host:
                                        type: string
                                      port:
                                        anyOf:
                                          - type: integer
                                          - type: string
                                        x-kubernetes-int-or-string: true
                                    type: object
                                  timeoutSeconds:
                                    format: int32
                                    type: integer
                                type: object
                              terminationMessagePath:
                                type: string
                              terminationMessagePolicy:
                                type: string
                              volumeMounts:
                                items:
                                  properties:
                                    name:
                                      type: string
                                    mountPath:
                                      type: string
                                    mountPropagation:
                                      description: Allowed only with kubernetes.podspec-volumes-mount-propagation enabled in config-features.
                                      type: string
                                    readOnly:
                                      type: boolean
                                    subPath:
                                      type: string
                                  required:
                                    - mountPath
                                    - name
                                  type: object
                                type: array
                                x-kubernetes-list-map-keys:
                                  - mountPath
                                x-kubernetes-list-type: map
                              workingDir:
                                type: string
                            type: object
                          type: array
                        dnsConfig:
                          description: Allowed only with kubernetes.podspec-dnsconfig enabled in config-features.
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        dnsPolicy:
                          description: Allowed only with kubernetes.podspec-dnspolicy enabled in config-features.
                          type: string
                        enableServiceLinks:
                          type: boolean
                        hostAliases:
                          description: Allowed only with kubernetes.podspec-hostaliases enabled in config-features.
                          items:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          type: array
                        hostIPC:
                          description: Allowed only with kubernetes.podspec-hostipc enabled in config-features.
                          type: boolean
                        hostNetwork:
                          description: Allowed only with kubernetes.podspec-hostnetwork enabled in config-features.
                          type: boolean
                        hostPID:
                          description: Allowed only with kubernetes.podspec-hostpid enabled in config-features.
                          type: boolean
                        idleTimeoutSeconds:
                          description: How long a response may pause between two bytes.
                          format: int64
                          type: integer
                        imagePullSecrets:
                          items:
                            properties:
                              name:
                                default: ""
                                type: string
                            type: object
                            x-kubernetes-map-type: atomic
                          type: array
                          x-kubernetes-list-map-keys:
                            - name
                          x-kubernetes-list-type: map
                        initContainers:
                          description: Allowed only with kubernetes.podspec-init-containers enabled in config-features.
                          items:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          type: array
                        nodeSelector:
                          additionalProperties:
                            type: string
                          description: Allowed only with kubernetes.podspec-nodeselector enabled in config-features.
                          type: object
                          x-kubernetes-map-type: atomic
                        priorityClassName:
                          description: Allowed only with kubernetes.podspec-priorityclassname enabled in config-features.
                          type: string
                        responseStartTimeoutSeconds:
                          description: How long a request may wait for the first byte of its response.
                          format: int64
                          type: integer
                        runtimeClassName:
                          description: Allowed only with kubernetes.podspec-runtimeclassname enabled in config-features.
                          type: string
                        schedulerName:
                          description: Allowed only with kubernetes.podspec-schedulername enabled in config-features.
                          type: string
                        securityContext:
                          description: Allowed only with kubernetes.podspec-securitycontext enabled in config-features.
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        serviceAccountName:
                          type: string
                        shareProcessNamespace:
                          description: Allowed only with kubernetes.podspec-shareprocessnamespace enabled in config-features.
                          type: boolean
                        timeoutSeconds:
                          description: How long a request may take. The default is in config-defaults.
                          format: int64
                          type: integer
                        tolerations:
                          description: Allowed only with kubernetes.podspec-tolerations enabled in config-features.
                          items:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          type: array
                        topologySpreadConstraints:
                          description: Allowed only with kubernetes.podspec-topologyspreadconstraints enabled in config-features.
                          items:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          type: array
                        volumes:
                          items:
                            properties:
                              name:
                                type: string
                              configMap:
                                properties:
                                  name:
                                    default: ""
                                    type: string
                                  defaultMode:
                                    format: int32
                                    type: integer
                                  items:
                                    items:
                                      properties:
                                        key:
                                          type: string
                                        mode:
                                          format: int32
                                          type: integer
                                        path:
                                          type: string
                                      required:
                                        - key
                                        - path
                                      type: object
                                    type: array
                                    x-kubernetes-list-type: atomic
                                  optional:
                                    type: boolean
                                type: object
                                x-kubernetes-map-type: atomic
                              csi:
                                description: Allowed only with kubernetes.podspec-volumes-csi enabled in config-features.
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              emptyDir:
                                description: Allowed only with kubernetes.podspec-volumes-emptydir enabled in config-features.
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              hostPath:
                                description: Allowed only with kubernetes.podspec-volumes-hostpath enabled in config-features.
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              image:
                                description: Allowed only with kubernetes.podspec-volumes-image enabled in config-features.
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              persistentVolumeClaim:
                                description: Allowed only with kubernetes.podspec-persistent-volume-claim enabled in config-features.
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              projected:
                                properties:
                                  defaultMode:
                                    format: int32
                                    type: integer
                                  sources:
                                    items:
                                      properties:
                                        configMap:
                                          properties:
                                            name:
                                              default: ""
                                              type: string
                                            items:
                                              items:
                                                properties:
                                                  key:
                                                    type: string
                                                  mode:
                                                    format: int32
                                                    type: integer
                                                  path:
                                                    type: string
                                                required:
                                                  - key
                                                  - path
                                                type: object
                                              type: array
                                              x-kubernetes-list-type: atomic
                                            optional:
                                              type: boolean
                                          type: object
                                          x-kubernetes-map-type: atomic
                                        downwardAPI:
                                          properties:
                                            items:
                                              items:
                                                properties:
                                                  fieldRef:
                                                    properties:
                                                      apiVersion:
                                                        type: string
                                                      fieldPath:
                                                        type: string
                                                    required:
                                                      - fieldPath
                                                    type: object
                                                    x-kubernetes-map-type: atomic
                                                  mode:
                                                    format: int32
                                                    type: integer
                                                  path:
                                                    type: string
                                                  resourceFieldRef:
                                                    properties:
                                                      containerName:
                                                        type: string
                                                      divisor:
                                                        anyOf:
                                                          - type: integer
                                                          - type: string
                                                        pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                                        x-kubernetes-int-or-string: true
                                                      resource:
                                                        type: string
                                                    required:
                                                      - resource
                                                    type: object
                                                    x-kubernetes-map-type: atomic
                                                required:
                                                  - path
                                                type: object
                                              type: array
                                              x-kubernetes-list-type: atomic
                                          type: object
                                        secret:
                                          properties:
                                            name:
                                              default: ""
                                              type: string
                                            items:
                                              items:
                                                properties:
                                                  key:
                                                    type: string
                                                  mode:
                                                    format: int32
                                                    type: integer
                                                  path:
                                                    type: string
                                                required:
                                                  - key
                                                  - path
                                                type: object
                                              type: array
                                              x-kubernetes-list-type: atomic
                                            optional:
                                              type: boolean
                                          type: object
                                          x-kubernetes-map-type: atomic
                                        serviceAccountToken:
                                          properties:
                                            audience:
                                              type: string
                                            expirationSeconds:
                                              format: int64
                                              type: integer
                                            path:
                                              type: string
                                          required:
                                            - path
                                          type: object
                                      type: object
                                    type: array
                                    x-kubernetes-list-type: atomic
                                type: object
                              secret:
                                properties:
                                  defaultMode:
                                    format: int32
                                    type: integer
                                  items:
                                    items:
                                      properties:
                                        key:
                                          type: string
                                        mode:
                                          format: int32
                                          type: integer
                                        path:
                                          type: string
                                      required:
                                        - key
                                        - path
                                      type: object
                                    type: array
                                    x-kubernetes-list-type: atomic
                                  optional:
                                    type: boolean
                                  secretName:
                                    type: string
                                type: object
                            required:
                              - name
                            type: object
                          type: array
                          x-kubernetes-list-map-keys:
                            - name
                          x-kubernetes-list-type: map
                      required:
                        - containers
                      type: object
                  type: object
                traffic:
                  description: How to split requests between Revisions. The shares add up to 100.
                  items:
                    properties:
                      configurationName:
                        description: In a Route's spec, follows the newest ready Revision of this Configuration.
                        type: string
                      latestRevision:
                        description: True follows the newest ready Revision. Not together with revisionName.
                        type: boolean
                      percent:
                        description: This target's share of the requests, from 0 to 100.
                        format: int64
                        type: integer
                      revisionName:
                        description: Pins the target to this Revision.
                        type: string
                      tag:
                        description: Gives the target a URL of its own, whatever its share.
                        type: string
                      url:
                        description: The URL of a tagged target. Only in the status.
                        type: string
                    type: object
                  type: array
              type: object
            status:
              description: What the controller last saw. Read-only.
              properties:
                address:
                  description: Where other workloads in the cluster, such as event sources, send requests.
                  properties:
                    name:
                      description: Tells this address from others of the same resource.
                      type: string
                    CACerts:
                      description: The authorities, as PEM, that a client of this URL should trust.
                      type: string
                    audience:
                      description: The audience that an OIDC token for this URL must name.
                      type: string
                    url:
                      description: The URL to call.
                      type: string
                  type: object
                annotations:
                  additionalProperties:
                    type: string
                  description: Notes that the controller leaves for clients.
                  type: object
                conditions:
                  description: Checks on the resource. Ready sums up the rest.
                  items:
                    properties:
                      lastTransitionTime:
                        description: When the result last changed.
                        type: string
                      message:
                        description: The cause as a sentence, for people.
                        type: string
                      reason:
                        description: The cause as one word, for programs.
                        type: string
                      severity:
                        description: Warning or Info for a check that cannot fail Ready; otherwise empty.
                        type: string
                      status:
                        description: "The result: True, False, or Unknown while work goes on."
                        type: string
                      type:
                        description: What is checked, such as Ready.
                        type: string
                    required:
                      - status
                      - type
                    type: object
                  type: array
                latestCreatedRevisionName:
                  description: The newest Revision, ready or not.
                  type: string
                latestReadyRevisionName:
                  description: The newest Revision that became ready.
                  type: string
                observedGeneration:
                  description: The status is current when this equals metadata.generation.
                  format: int64
                  type: integer
                traffic:
                  description: The split in force, with each target resolved to a Revision.
                  items:
                    properties:
                      configurationName:
                        description: In a Route's spec, follows the newest ready Revision of this Configuration.
                        type: string
                      latestRevision:
                        description: True follows the newest ready Revision. Not together with revisionName.
                        type: boolean
                      percent:
                        description: This target's share of the requests, from 0 to 100.
                        format: int64
                        type: integer
                      revisionName:
                        description: Pins the target to this Revision.
                        type: string
                      tag:
                        description: Gives the target a URL of its own, whatever its share.
                        type: string
                      url:
                        description: The URL of a tagged target. Only in the status.
                        type: string
                    type: object
                  type: array
                url:
                  description: Where clients send requests.
                  type: string
              type: object
          type: object
      served: true
      storage: true
      subresources:
        status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: configurations.serving.knative.dev
  labels:
    app.kubernetes.io/managed-by: cdk8s-knative
    app.kubernetes.io/name: knative-serving
    app.kubernetes.io/version: 1.22.1
    cdk8s-knative/component: serving-crds
    cdk8s-knative/phase: crds
    duck.knative.dev/podspecable: "true"
    knative.dev/crd-install: "true"
spec:
  group: serving.knative.dev
  names:
    kind: Configuration
    categories:
      - all
      - knative
      - serving
    plural: configurations
    shortNames:
      - config
      - cfg
    singular: configuration
  scope: Namespaced
  versions:
    - name: v1
      additionalPrinterColumns:
        - name: LatestCreated
          jsonPath: .status.latestCreatedRevisionName
          type: string
        - name: LatestReady
          jsonPath: .status.latestReadyRevisionName
          type: string
        - name: Ready
          jsonPath: .status.conditions[?(@.type=='Ready')].status
          type: string
        - name: Reason
          jsonPath: .status.conditions[?(@.type=='Ready')].reason
          type: string
      schema:
        openAPIV3Schema:
          description: Keeps a history of Revisions, one for each change to its template.
          properties:
            apiVersion:
              type: string
            kind:
              type: string
            metadata:
              type: object
            spec:
              description: What to run.
              properties:
                template:
                  description: Each change here creates a Revision.
                  properties:
                    metadata:
                      description: Name, labels and annotations of the next Revision.
                      properties:
                        name:
                          description: The Revision's name, new with every change. Generated when absent.
                          type: string
                        annotations:
                          additionalProperties:
                            type: string
                          description: Annotations for the Revision, such as its scaling bounds.
                          type: object
                        finalizers:
                          description: Finalizers for the Revision.
                          items:
                            type: string
                          type: array
                        labels:
                          additionalProperties:
                            type: string
                          description: Labels for the Revision and its pods.
                          type: object
                        namespace:
                          description: "Has no effect: a Revision lives in its owner's namespace."
                          type: string
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    spec:
                      description: A Revision's pods, and its limits on requests.
                      properties:
                        affinity:
                          description: Allowed only with kubernetes.podspec-affinity enabled in config-features.
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        automountServiceAccountToken:
                          type: boolean
                        containerConcurrency:
                          description: The most requests that one pod handles at once. 0 means no limit.
                          format: int64
                          type: integer
                        containers:
                          description: What each pod runs. Of several, exactly one names a port.
                          items:
                            properties:
                              name:
                                type: string
                              args:
                                items:
                                  type: string
                                type: array
                                x-kubernetes-list-type: atomic
                              command:
                                items:
                                  type: string
                                type: array
                                x-kubernetes-list-type: atomic
                              env:
                                items:
                                  properties:
                                    name:
                                      type: string
                                    value:
                                      type: string
                                    valueFrom:
                                      properties:
                                        configMapKeyRef:
                                          properties:
                                            name:
                                              default: ""
                                              type: string
                                            key:
                                              type: string
                                            optional:
                                              type: boolean
                                          required:
                                            - key
                                          type: object
                                          x-kubernetes-map-type: atomic
                                        fieldRef:
                                          description: Allowed only with kubernetes.podspec-fieldref enabled in config-features.
                                          type: object
                                          x-kubernetes-map-type: atomic
                                          x-kubernetes-preserve-unknown-fields: true
                                        resourceFieldRef:
                                          description: Allowed only with kubernetes.podspec-fieldref enabled in config-features.
                                          type: object
                                          x-kubernetes-map-type: atomic
                                          x-kubernetes-preserve-unknown-fields: true
                                        secretKeyRef:
                                          properties:
                                            name:
                                              default: ""
                                              type: string
                                            key:
                                              type: string
                                            optional:
                                              type: boolean
                                          required:
                                            - key
                                          type: object
                                          x-kubernetes-map-type: atomic
                                      type: object
                                  required:
                                    - name
                                  type: object
                                type: array
                                x-kubernetes-list-map-keys:
                                  - name
                                x-kubernetes-list-type: map
                              envFrom:
                                items:
                                  properties:
                                    configMapRef:
                                      properties:
                                        name:
                                          default: ""
                                          type: string
                                        optional:
                                          type: boolean
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    prefix:
                                      type: string
                                    secretRef:
                                      properties:
                                        name:
                                          default: ""
                                          type: string
                                        optional:
                                          type: boolean
                                      type: object
                                      x-kubernetes-map-type: atomic
                                  type: object
                                type: array
                                x-kubernetes-list-type: atomic
                              image:
                                type: string
                              imagePullPolicy:
                                type: string
                              livenessProbe:
                                properties:
                                  exec:
                                    properties:
                                      command:
                                        items:
                                          type: string
                                        type: array
                                        x-kubernetes-list-type: atomic
                                    type: object
                                  failureThreshold:
                                    format: int32
                                    type: integer
                                  grpc:
                                    properties:
                                      port:
                                        format: int32
                                        type: integer
                                      service:
                                        default: ""
                                        type: string
                                    type: object
                                  httpGet:
                                    properties:
                                      host:
                                        type: string
                                      httpHeaders:
                                        items:
                                          properties:
                                            name:
                                              type: string
                                            value:
                                              type: string
                                          required:
                                            - name
                                            - value
                                          type: object
                                        type: array
                                        x-kubernetes-list-type: atomic
                                      path:
                                        type: string
                                      port:
                                        anyOf:
                                          - type: integer
                                          - type: string
                                        x-kubernetes-int-or-string: true
                                      scheme:
                                        type: string
                                    type: object
                                  initialDelaySeconds:
                                    format: int32
                                    type: integer
                                  periodSeconds:
                                    format: int32
                                    type: integer
                                  successThreshold:
                                    format: int32
                                    type: integer
                                  tcpSocket:
                                    properties:
                                      host:
                                        type: string
                                      port:
                                        anyOf:
                                          - type: integer
                                          - type: string
                                        x-kubernetes-int-or-string: true
                                    type: object
                                  timeoutSeconds:
                                    format: int32
                                    type: integer
                                type: object
                              ports:
                                items:
                                  properties:
                                    name:
                                      type: string
                                    containerPort:
                                      format: int32
                                      type: integer
                                    protocol:
                                      default: TCP
                                      type: string
                                  type: object
                                type: array
                              readinessProbe:
                                properties:
                                  exec:
                                    properties:
                                      command:
                                        items:
                                          type: string
                                        type: array
                                        x-kubernetes-list-type: atomic
                                    type: object
                                  failureThreshold:
                                    format: int32
                                    type: integer
                                  grpc:
                                    properties:
                                      port:
                                        format: int32
                                        type: integer
                                      service:
                                        default: ""
                                        type: string
                                    type: object
                                  httpGet:
                                    properties:
                                      host:
                                        type: string
                                      httpHeaders:
                                        items:
                                          properties:
                                            name:
                                              type: string
                                            value:
                                              type: string
                                          required:
                                            - name
                                            - value
                                          type: object
                                        type: array
                                        x-kubernetes-list-type: atomic
                                      path:
                                        type: string
                                      port:
                                        anyOf:
                                          - type: integer
                                          - type: string
                                        x-kubernetes-int-or-string: true
                                      scheme:
                                        type: string
                                    type: object
                                  initialDelaySeconds:
                                    format: int32
                                    type: integer
                                  periodSeconds:
                                    format: int32
                                    type: integer
                                  successThreshold:
                                    format: int32
                                    type: integer
                                  tcpSocket:
                                    properties:
                                      host:
                                        type: string
                                      port:
                                        anyOf:
                                          - type: integer
                                          - type: string
                                        x-kubernetes-int-or-string: true
                                    type: object
                                  timeoutSeconds:
                                    format: int32
                                    type: integer
                                type: object
                              resources:
                                properties:
                                  limits:
                                    additionalProperties:
                                      anyOf:
                                        - type: integer
                                        - type: string
                                      pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                      x-kubernetes-int-or-string: true
                                    type: object
                                  requests:
                                    additionalProperties:
                                      anyOf:
                                        - type: integer
                                        - type: string
                                      pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                      x-kubernetes-int-or-string: true
                                    type: object
                                type: object
                              securityContext:
                                properties:
                                  allowPrivilegeEscalation:
                                    type: boolean
                                  capabilities:
                                    properties:
                                      add:
                                        items:
                                          type: string
                                        type: array
                                        x-kubernetes-list-type: atomic
                                      drop:
                                        items:
                                          type: string
                                        type: array
                                        x-kubernetes-list-type: atomic
                                    type: object
                                  privileged:
                                    type: boolean
                                  readOnlyRootFilesystem:
                                    type: boolean
                                  runAsGroup:
                                    format: int64
                                    type: integer
                                  runAsNonRoot:
                                    type: boolean
                                  runAsUser:
                                    format: int64
                                    type: integer
                                  seccompProfile:
                                    properties:
                                      localhostProfile:
                                        type: string
                                      type:
                                        type: string
                                    required:
                                      - type
                                    type: object
                                type: object
                              startupProbe:
                                properties:
                                  exec:
                                    properties:
                                      command:
                                        items:
                                          type: string
                                        type: array
                                        x-kubernetes-list-type: atomic
                                    type: object
                                  failureThreshold:
                                    format: int32
                                    type: integer
                                  grpc:
                                    properties:
                                      port:
                                        format: int32
                                        type: integer
                                      service:
                                        default: ""
                                        type: string
                                    type: object
                                  httpGet:
                                    properties:
                                      host:
                                        type: string
                                      httpHeaders:
                                        items:
                                          properties:
                                            name:
                                              type: string
                                            value:
                                              type: string
                                          required:
                                            - name
                                            - value
                                          type: object
                                        type: array
                                        x-kubernetes-list-type: atomic
                                      path:
                                        type: string
                                      port:
                                        anyOf:
                                          - type: integer
                                          - type: string
                                        x-kubernetes-int-or-string: true
                                      scheme:
                                        type: string
                                    type: object
                                  initialDelaySeconds:
                                    format: int32
                                    type: integer
                                  periodSeconds:
                                    format: int32
                                    type: integer
                                  successThreshold:
                                    format: int32
                                    type: integer
                                  tcpSocket:
                                    properties:
                                      host:
                                        type: string
                                      port:
                                        anyOf:
                                          - type: integer
                                          - type: string
                                        x-kubernetes-int-or-string: true
                                    type: object
                                  timeoutSeconds:
                                    format: int32
                                    type: integer
                                type: object
                              terminationMessagePath:
                                type: string
                              terminationMessagePolicy:
                                type: string
                              volumeMounts:
                                items:
                                  properties:
                                    name:
                                      type: string
                                    mountPath:
                                      type: string
                                    mountPropagation:
                                      description: Allowed only with kubernetes.podspec-volumes-mount-propagation enabled in config-features.
                                      type: string
                                    readOnly:
                                      type: boolean
                                    subPath:
                                      type: string
                                  required:
                                    - mountPath
                                    - name
                                  type: object
                                type: array
                                x-kubernetes-list-map-keys:
                                  - mountPath
                                x-kubernetes-list-type: map
                              workingDir:
                                type: string
                            type: object
                          type: array
                        dnsConfig:
                          description: Allowed only with kubernetes.podspec-dnsconfig enabled in config-features.
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        dnsPolicy:
                          description: Allowed only with kubernetes.podspec-dnspolicy enabled in config-features.
                          type: string
                        enableServiceLinks:
                          type: boolean
                        hostAliases:
                          description: Allowed only with kubernetes.podspec-hostaliases enabled in config-features.
                          items:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          type: array
                        hostIPC:
                          description: Allowed only with kubernetes.podspec-hostipc enabled in config-features.
                          type: boolean
                        hostNetwork:
                          description: Allowed only with kubernetes.podspec-hostnetwork enabled in config-features.
                          type: boolean
                        hostPID:
                          description: Allowed only with kubernetes.podspec-hostpid enabled in config-features.
                          type: boolean
                        idleTimeoutSeconds:
                          description: How long a response may pause between two bytes.
                          format: int64
                          type: integer
                        imagePullSecrets:
                          items:
                            properties:
                              name:
                                default: ""
                                type: string
                            type: object
                            x-kubernetes-map-type: atomic
                          type: array
                          x-kubernetes-list-map-keys:
                            - name
                          x-kubernetes-list-type: map
                        initContainers:
                          description: Allowed only with kubernetes.podspec-init-containers enabled in config-features.
                          items:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          type: array
                        nodeSelector:
                          additionalProperties:
                            type: string
                          description: Allowed only with kubernetes.podspec-nodeselector enabled in config-features.
                          type: object
                          x-kubernetes-map-type: atomic
                        priorityClassName:
                          description: Allowed only with kubernetes.podspec-priorityclassname enabled in config-features.
                          type: string
                        responseStartTimeoutSeconds:
                          description: How long a request may wait for the first byte of its response.
                          format: int64
                          type: integer
                        runtimeClassName:
                          description: Allowed only with kubernetes.podspec-runtimeclassname enabled in config-features.
                          type: string
                        schedulerName:
                          description: Allowed only with kubernetes.podspec-schedulername enabled in config-features.
                          type: string
                        securityContext:
                          description: Allowed only with kubernetes.podspec-securitycontext enabled in config-features.
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        serviceAccountName:
                          type: string
                        shareProcessNamespace:
                          description: Allowed only with kubernetes.podspec-shareprocessnamespace enabled in config-features.
                          type: boolean
                        timeoutSeconds:
                          description: How long a request may take. The default is in config-defaults.
                          format: int64
                          type: integer
                        tolerations:
                          description: Allowed only with kubernetes.podspec-tolerations enabled in config-features.
                          items:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          type: array
                        topologySpreadConstraints:
                          description: Allowed only with kubernetes.podspec-topologyspreadconstraints enabled in config-features.
                          items:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          type: array
                        volumes:
                          items:
                            properties:
                              name:
                                type: string
                              configMap:
                                properties:
                                  name:
                                    default: ""
                                    type: string
                                  defaultMode:
                                    format: int32
                                    type: integer
                                  items:
                                    items:
                                      properties:
                                        key:
                                          type: string
                                        mode:
                                          format: int32
                                          type: integer
                                        path:
                                          type: string
                                      required:
                                        - key
                                        - path
                                      type: object
                                    type: array
                                    x-kubernetes-list-type: atomic
                                  optional:
                                    type: boolean
                                type: object
                                x-kubernetes-map-type: atomic
                              csi:
                                description: Allowed only with kubernetes.podspec-volumes-csi enabled in config-features.
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              emptyDir:
                                description: Allowed only with kubernetes.podspec-volumes-emptydir enabled in config-features.
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              hostPath:
                                description: Allowed only with kubernetes.podspec-volumes-hostpath enabled in config-features.
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              image:
                                description: Allowed only with kubernetes.podspec-volumes-image enabled in config-features.
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              persistentVolumeClaim:
                                description: Allowed only with kubernetes.podspec-persistent-volume-claim enabled in config-features.
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              projected:
                                properties:
                                  defaultMode:
                                    format: int32
                                    type: integer
                                  sources:
                                    items:
                                      properties:
                                        configMap:
                                          properties:
                                            name:
                                              default: ""
                                              type: string
                                            items:
                                              items:
                                                properties:
                                                  key:
                                                    type: string
                                                  mode:
                                                    format: int32
                                                    type: integer
                                                  path:
                                                    type: string
                                                required:
                                                  - key
                                                  - path
                                                type: object
                                              type: array
                                              x-kubernetes-list-type: atomic
                                            optional:
                                              type: boolean
                                          type: object
                                          x-kubernetes-map-type: atomic
                                        downwardAPI:
                                          properties:
                                            items:
                                              items:
                                                properties:
                                                  fieldRef:
                                                    properties:
                                                      apiVersion:
                                                        type: string
                                                      fieldPath:
                                                        type: string
                                                    required:
                                                      - fieldPath
                                                    type: object
                                                    x-kubernetes-map-type: atomic
                                                  mode:
                                                    format: int32
                                                    type: integer
                                                  path:
                                                    type: string
                                                  resourceFieldRef:
                                                    properties:
                                                      containerName:
                                                        type: string
                                                      divisor:
                                                        anyOf:
                                                          - type: integer
                                                          - type: string
                                                        pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                                        x-kubernetes-int-or-string: true
                                                      resource:
                                                        type: string
                                                    required:
                                                      - resource
                                                    type: object
                                                    x-kubernetes-map-type: atomic
                                                required:
                                                  - path
                                                type: object
                                              type: array
                                              x-kubernetes-list-type: atomic
                                          type: object
                                        secret:
                                          properties:
                                            name:
                                              default: ""
                                              type: string
                                            items:
                                              items:
                                                properties:
                                                  key:
                                                    type: string
                                                  mode:
                                                    format: int32
                                                    type: integer
                                                  path:
                                                    type: string
                                                required:
                                                  - key
                                                  - path
                                                type: object
                                              type: array
                                              x-kubernetes-list-type: atomic
                                            optional:
                                              type: boolean
                                          type: object
                                          x-kubernetes-map-type: atomic
                                        serviceAccountToken:
                                          properties:
                                            audience:
                                              type: string
                                            expirationSeconds:
                                              format: int64
                                              type: integer
                                            path:
                                              type: string
                                          required:
                                            - path
                                          type: object
                                      type: object
                                    type: array
                                    x-kubernetes-list-type: atomic
                                type: object
                              secret:
                                properties:
                                  defaultMode:
                                    format: int32
                                    type: integer
                                  items:
                                    items:
                                      properties:
                                        key:
                                          type: string
                                        mode:
                                          format: int32
                                          type: integer
                                        path:
                                          type: string
                                      required:
                                        - key
                                        - path
                                      type: object
                                    type: array
                                    x-kubernetes-list-type: atomic
                                  optional:
                                    type: boolean
                                  secretName:
                                    type: string
                                type: object
                            required:
                              - name
                            type: object
                          type: array
                          x-kubernetes-list-map-keys:
                            - name
                          x-kubernetes-list-type: map
                      required:
                        - containers
                      type: object
                  type: object
              type: object
            status:
              description: What the controller last saw. Read-only.
              properties:
                annotations:
                  additionalProperties:
                    type: string
                  description: Notes that the controller leaves for clients.
                  type: object
                conditions:
                  description: Checks on the resource. Ready sums up the rest.
                  items:
                    properties:
                      lastTransitionTime:
                        description: When the result last changed.
                        type: string
                      message:
                        description: The cause as a sentence, for people.
                        type: string
                      reason:
                        description: The cause as one word, for programs.
                        type: string
                      severity:
                        description: Warning or Info for a check that cannot fail Ready; otherwise empty.
                        type: string
                      status:
                        description: "The result: True, False, or Unknown while work goes on."
                        type: string
                      type:
                        description: What is checked, such as Ready.
                        type: string
                    required:
                      - status
                      - type
                    type: object
                  type: array
                latestCreatedRevisionName:
                  description: The newest Revision, ready or not.
                  type: string
                latestReadyRevisionName:
                  description: The newest Revision that became ready.
                  type: string
                observedGeneration:
                  description: The status is current when this equals metadata.generation.
                  format: int64
                  type: integer
              type: object
          type: object
      served: true
      storage: true
      subresources:
        status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: routes.serving.knative.dev
  labels:
    app.kubernetes.io/managed-by: cdk8s-knative
    app.kubernetes.io/name: knative-serving
    app.kubernetes.io/version: 1.22.1
    cdk8s-knative/component: serving-crds
    cdk8s-knative/phase: crds
    duck.knative.dev/addressable: "true"
    knative.dev/crd-install: "true"
spec:
  group: serving.knative.dev
  names:
    kind: Route
    categories:
      - all
      - knative
      - serving
    plural: routes
    shortNames:
      - rt
    singular: route
  scope: Namespaced
  versions:
    - name: v1
      additionalPrinterColumns:
        - name: URL
          jsonPath: .status.url
          type: string
        - name: Ready
          jsonPath: .status.conditions[?(@.type=='Ready')].status
          type: string
        - name: Reason
          jsonPath: .status.conditions[?(@.type=='Ready')].reason
          type: string
      schema:
        openAPIV3Schema:
          description: A URL whose requests are split between Revisions.
          properties:
            apiVersion:
              type: string
            kind:
              type: string
            metadata:
              type: object
            spec:
              description: Where requests go.
              properties:
                traffic:
                  description: How to split requests between Revisions. The shares add up to 100.
                  items:
                    properties:
                      configurationName:
                        description: In a Route's spec, follows the newest ready Revision of this Configuration.
                        type: string
                      latestRevision:
                        description: True follows the newest ready Revision. Not together with revisionName.
                        type: boolean
                      percent:
                        description: This target's share of the requests, from 0 to 100.
                        format: int64
                        type: integer
                      revisionName:
                        description: Pins the target to this Revision.
                        type: string
                      tag:
                        description: Gives the target a URL of its own, whatever its share.
                        type: string
                      url:
                        description: The URL of a tagged target. Only in the status.
                        type: string
                    type: object
                  type: array
              type: object
            status:
              description: What the controller last saw. Read-only.
              properties:
                address:
                  description: Where other workloads in the cluster, such as event sources, send requests.
                  properties:
                    name:
                      description: Tells this address from others of the same resource.
                      type: string
                    CACerts:
                      description: The authorities, as PEM, that a client of this URL should trust.
                      type: string
                    audience:
                      description: The audience that an OIDC token for this URL must name.
                      type: string
                    url:
                      description: The URL to call.
                      type: string
                  type: object
                annotations:
                  additionalProperties:
                    type: string
                  description: Notes that the controller leaves for clients.
                  type: object
                conditions:
                  description: Checks on the resource. Ready sums up the rest.
                  items:
                    properties:
                      lastTransitionTime:
                        description: When the result last changed.
                        type: string
                      message:
                        description: The cause as a sentence, for people.
                        type: string
                      reason:
                        description: The cause as one word, for programs.
                        type: string
                      severity:
                        description: Warning or Info for a check that cannot fail Ready; otherwise empty.
                        type: string
                      status:
                        description: "The result: True, False, or Unknown while work goes on."
                        type: string
                      type:
                        description: What is checked, such as Ready.
                        type: string
                    required:
                      - status
                      - type
                    type: object
                  type: array
                observedGeneration:
                  description: The status is current when this equals metadata.generation.
                  format: int64
                  type: integer
                traffic:
                  description: The split in force, with each target resolved to a Revision.
                  items:
                    properties:
                      configurationName:
                        description: In a Route's spec, follows the newest ready Revision of this Configuration.
                        type: string
                      latestRevision:
                        description: True follows the newest ready Revision. Not together with revisionName.
                        type: boolean
                      percent:
                        description: This target's share of the requests, from 0 to 100.
                        format: int64
                        type: integer
                      revisionName:
                        description: Pins the target to this Revision.
                        type: string
                      tag:
                        description: Gives the target a URL of its own, whatever its share.
                        type: string
                      url:
                        description: The URL of a tagged target. Only in the status.
                        type: string
                    type: object
                  type: array
                url:
                  description: Where clients send requests.
                  type: string
              type: object
          type: object
      served: true
      storage: true
      subresources:
        status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: revisions.serving.knative.dev
  labels:
    app.kubernetes.io/managed-by: cdk8s-knative
    app.kubernetes.io/name: knative-serving
    app.kubernetes.io/version: 1.22.1
    cdk8s-knative/component: serving-crds
    cdk8s-knative/phase: crds
    knative.dev/crd-install: "true"
spec:
  group: serving.knative.dev
  names:
    kind: Revision
    categories:
      - all
      - knative
      - serving
    plural: revisions
    shortNames:
      - rev
    singular: revision
  scope: Namespaced
  versions:
    - name: v1
      additionalPrinterColumns:
        - name: Config Name
          jsonPath: .metadata.labels['serving\.knative\.dev/configuration']
          type: string
        - name: Generation
          jsonPath: .metadata.labels['serving\.knative\.dev/configurationGeneration']
          type: string
        - name: Ready
          jsonPath: .status.conditions[?(@.type=='Ready')].status
          type: string
        - name: Reason
          jsonPath: .status.conditions[?(@.type=='Ready')].reason
          type: string
        - name: Actual Replicas
          jsonPath: .status.actualReplicas
          type: integer
        - name: Desired Replicas
          jsonPath: .status.desiredReplicas
          type: integer
      schema:
        openAPIV3Schema:
          description: One version of an application. A Configuration creates it, and it never changes.
          properties:
            apiVersion:
              type: string
            kind:
              type: string
            metadata:
              type: object
            spec:
              description: A Revision's pods, and its limits on requests.
              properties:
                affinity:
                  description: Allowed only with kubernetes.podspec-affinity enabled in config-features.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                automountServiceAccountToken:
                  type: boolean
                containerConcurrency:
                  description: The most requests that one pod handles at once. 0 means no limit.
                  format: int64
                  type: integer
                containers:
                  description: What each pod runs. Of several, exactly one names a port.
                  items:
                    properties:
                      name:
                        type: string
                      args:
                        items:
                          type: string
                        type: array
                        x-kubernetes-list-type: atomic
                      command:
                        items:
                          type: string
                        type: array
                        x-kubernetes-list-type: atomic
                      env:
                        items:
                          properties:
                            name:
                              type: string
                            value:
                              type: string
                            valueFrom:
                              properties:
                                configMapKeyRef:
                                  properties:
                                    name:
                                      default: ""
                                      type: string
                                    key:
                                      type: string
                                    optional:
                                      type: boolean
                                  required:
                                    - key
                                  type: object
                                  x-kubernetes-map-type: atomic
                                fieldRef:
                                  description: Allowed only with kubernetes.podspec-fieldref enabled in config-features.
                                  type: object
                                  x-kubernetes-map-type: atomic
                                  x-kubernetes-preserve-unknown-fields: true
                                resourceFieldRef:
                                  description: Allowed only with kubernetes.podspec-fieldref enabled in config-features.
                                  type: object
                                  x-kubernetes-map-type: atomic
                                  x-kubernetes-preserve-unknown-fields: true
                                secretKeyRef:
                                  properties:
                                    name:
                                      default: ""
                                      type: string
                                    key:
                                      type: string
                                    optional:
                                      type: boolean
                                  required:
                                    - key
                                  type: object
                                  x-kubernetes-map-type: atomic
                              type: object
                          required:
                            - name
                          type: object
                        type: array
                        x-kubernetes-list-map-keys:
                          - name
                        x-kubernetes-list-type: map
                      envFrom:
                        items:
                          properties:
                            configMapRef:
                              properties:
                                name:
                                  default: ""
                                  type: string
                                optional:
                                  type: boolean
                              type: object
                              x-kubernetes-map-type: atomic
                            prefix:
                              type: string
                            secretRef:
                              properties:
                                name:
                                  default: ""
                                  type: string
                                optional:
                                  type: boolean
                              type: object
                              x-kubernetes-map-type: atomic
                          type: object
                        type: array
                        x-kubernetes-list-type: atomic
                      image:
                        type: string
                      imagePullPolicy:
                        type: string
                      livenessProbe:
                        properties:
                          exec:
                            properties:
                              command:
                                items:
                                  type: string
                                type: array
                                x-kubernetes-list-type: atomic
                            type: object
                          failureThreshold:
                            format: int32
                            type: integer
                          grpc:
                            properties:
                              port:
                                format: int32
                                type: integer
                              service:
                                default: ""
                                type: string
                            type: object
                          httpGet:
                            properties:
                              host:
                                type: string
                              httpHeaders:
                                items:
                                  properties:
                                    name:
                                      type: string
                                    value:
                                      type: string
                                  required:
                                    - name
                                    - value
                                  type: object
                                type: array
                                x-kubernetes-list-type: atomic
                              path:
                                type: string
                              port:
                                anyOf:
                                  - type: integer
                                  - type: string
                                x-kubernetes-int-or-string: true
                              scheme:
                                type: string
                            type: object
                          initialDelaySeconds:
                            format: int32
                            type: integer
                          periodSeconds:
                            format: int32
                            type: integer
                          successThreshold:
                            format: int32
                            type: integer
                          tcpSocket:
                            properties:
                              host:
                                type: string
                              port:
                                anyOf:
                                  - type: integer
                                  - type: string
                                x-kubernetes-int-or-string: true
                            type: object
                          timeoutSeconds:
                            format: int32
                            type: integer
                        type: object
                      ports:
                        items:
                          properties:
                            name:
                              type: string
                            containerPort:
                              format: int32
                              type: integer
                            protocol:
                              default: TCP
                              type: string
                          type: object
                        type: array
                      readinessProbe:
                        properties:
                          exec:
                            properties:
                              command:
                                items:
                                  type: string
                                type: array
                                x-kubernetes-list-type: atomic
                            type: object
                          failureThreshold:
                            format: int32
                            type: integer
                          grpc:
                            properties:
                              port:
                                format: int32
                                type: integer
                              service:
                                default: ""
                                type: string
                            type: object
                          httpGet:
                            properties:
                              host:
                                type: string
                              httpHeaders:
                                items:
                                  properties:
                                    name:
                                      type: string
                                    value:
                                      type: string
                                  required:
                                    - name
                                    - value
                                  type: object
                                type: array
                                x-kubernetes-list-type: atomic
                              path:
                                type: string
                              port:
                                anyOf:
                                  - type: integer
                                  - type: string
                                x-kubernetes-int-or-string: true
                              scheme:
                                type: string
                            type: object
                          initialDelaySeconds:
                            format: int32
                            type: integer
                          periodSeconds:
                            format: int32
                            type: integer
                          successThreshold:
                            format: int32
                            type: integer
                          tcpSocket:
                            properties:
                              host:
                                type: string
                              port:
                                anyOf:
                                  - type: integer
                                  - type: string
                                x-kubernetes-int-or-string: true
                            type: object
                          timeoutSeconds:
                            format: int32
                            type: integer
                        type: object
                      resources:
                        properties:
                          limits:
                            additionalProperties:
                              anyOf:
                                - type: integer
                                - type: string
                              pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                              x-kubernetes-int-or-string: true
                            type: object
                          requests:
                            additionalProperties:
                              anyOf:
                                - type: integer
                                - type: string
                              pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                              x-kubernetes-int-or-string: true
                            type: object
                        type: object
                      securityContext:
                        properties:
                          allowPrivilegeEscalation:
                            type: boolean
                          capabilities:
                            properties:
                              add:
                                items:
                                  type: string
                                type: array
                                x-kubernetes-list-type: atomic
                              drop:
                                items:
                                  type: string
                                type: array
                                x-kubernetes-list-type: atomic
                            type: object
                          privileged:
                            type: boolean
                          readOnlyRootFilesystem:
                            type: boolean
                          runAsGroup:
                            format: int64
                            type: integer
                          runAsNonRoot:
                            type: boolean
                          runAsUser:
                            format: int64
                            type: integer
                          seccompProfile:
                            properties:
                              localhostProfile:
                                type: string
                              type:
                                type: string
                            required:
                              - type
                            type: object
                        type: object
                      startupProbe:
                        properties:
                          exec:
                            properties:
                              command:
                                items:
                                  type: string
                                type: array
                                x-kubernetes-list-type: atomic
                            type: object
                          failureThreshold:
                            format: int32
                            type: integer
                          grpc:
                            properties:
                              port:
                                format: int32
                                type: integer
                              service:
                                default: ""
                                type: string
                            type: object
                          httpGet:
                            properties:
                              host:
                                type: string
                              httpHeaders:
                                items:
                                  properties:
                                    name:
                                      type: string
                                    value:
                                      type: string
                                  required:
                                    - name
                                    - value
                                  type: object
                                type: array
                                x-kubernetes-list-type: atomic
                              path:
                                type: string
                              port:
                                anyOf:
                                  - type: integer
                                  - type: string
                                x-kubernetes-int-or-string: true
                              scheme:
                                type: string
                            type: object
                          initialDelaySeconds:
                            format: int32
                            type: integer
                          periodSeconds:
                            format: int32
                            type: integer
                          successThreshold:
                            format: int32
                            type: integer
                          tcpSocket:
                            properties:
                              host:
                                type: string
                              port:
                                anyOf:
                                  - type: integer
                                  - type: string
                                x-kubernetes-int-or-string: true
                            type: object
                          timeoutSeconds:
                            format: int32
                            type: integer
                        type: object
                      terminationMessagePath:
                        type: string
                      terminationMessagePolicy:
                        type: string
                      volumeMounts:
                        items:
                          properties:
                            name:
                              type: string
                            mountPath:
                              type: string
                            mountPropagation:
                              description: Allowed only with kubernetes.podspec-volumes-mount-propagation enabled in config-features.
                              type: string
                            readOnly:
                              type: boolean
                            subPath:
                              type: string
                          required:
                            - mountPath
                            - name
                          type: object
                        type: array
                        x-kubernetes-list-map-keys:
                          - mountPath
                        x-kubernetes-list-type: map
                      workingDir:
                        type: string
                    type: object
                  type: array
                dnsConfig:
                  description: Allowed only with kubernetes.podspec-dnsconfig enabled in config-features.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                dnsPolicy:
                  description: Allowed only with kubernetes.podspec-dnspolicy enabled in config-features.
                  type: string
                enableServiceLinks:
                  type: boolean
                hostAliases:
                  description: Allowed only with kubernetes.podspec-hostaliases enabled in config-features.
                  items:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  type: array
                hostIPC:
                  description: Allowed only with kubernetes.podspec-hostipc enabled in config-features.
                  type: boolean
                hostNetwork:
                  description: Allowed only with kubernetes.podspec-hostnetwork enabled in config-features.
                  type: boolean
                hostPID:
                  description: Allowed only with kubernetes.podspec-hostpid enabled in config-features.
                  type: boolean
                idleTimeoutSeconds:
                  description: How long a response may pause between two bytes.
                  format: int64
                  type: integer
                imagePullSecrets:
                  items:
                    properties:
                      name:
                        default: ""
                        type: string
                    type: object
                    x-kubernetes-map-type: atomic
                  type: array
                  x-kubernetes-list-map-keys:
                    - name
                  x-kubernetes-list-type: map
                initContainers:
                  description: Allowed only with kubernetes.podspec-init-containers enabled in config-features.
                  items:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  type: array
                nodeSelector:
                  additionalProperties:
                    type: string
                  description: Allowed only with kubernetes.podspec-nodeselector enabled in config-features.
                  type: object
                  x-kubernetes-map-type: atomic
                priorityClassName:
                  description: Allowed only with kubernetes.podspec-priorityclassname enabled in config-features.
                  type: string
                responseStartTimeoutSeconds:
                  description: How long a request may wait for the first byte of its response.
                  format: int64
                  type: integer
                runtimeClassName:
                  description: Allowed only with kubernetes.podspec-runtimeclassname enabled in config-features.
                  type: string
                schedulerName:
                  description: Allowed only with kubernetes.podspec-schedulername enabled in config-features.
                  type: string
                securityContext:
                  description: Allowed only with kubernetes.podspec-securitycontext enabled in config-features.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                serviceAccountName:
                  type: string
                shareProcessNamespace:
                  description: Allowed only with kubernetes.podspec-shareprocessnamespace enabled in config-features.
                  type: boolean
                timeoutSeconds:
                  description: How long a request may take. The default is in config-defaults.
                  format: int64
                  type: integer
                tolerations:
                  description: Allowed only with kubernetes.podspec-tolerations enabled in config-features.
                  items:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  type: array
                topologySpreadConstraints:
                  description: Allowed only with kubernetes.podspec-topologyspreadconstraints enabled in config-features.
                  items:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  type: array
                volumes:
                  items:
                    properties:
                      name:
                        type: string
                      configMap:
                        properties:
                          name:
                            default: ""
                            type: string
                          defaultMode:
                            format: int32
                            type: integer
                          items:
                            items:
                              properties:
                                key:
                                  type: string
                                mode:
                                  format: int32
                                  type: integer
                                path:
                                  type: string
                              required:
                                - key
                                - path
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                          optional:
                            type: boolean
                        type: object
                        x-kubernetes-map-type: atomic
                      csi:
                        description: Allowed only with kubernetes.podspec-volumes-csi enabled in config-features.
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      emptyDir:
                        description: Allowed only with kubernetes.podspec-volumes-emptydir enabled in config-features.
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      hostPath:
                        description: Allowed only with kubernetes.podspec-volumes-hostpath enabled in config-features.
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      image:
                        description: Allowed only with kubernetes.podspec-volumes-image enabled in config-features.
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      persistentVolumeClaim:
                        description: Allowed only with kubernetes.podspec-persistent-volume-claim enabled in config-features.
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      projected:
                        properties:
                          defaultMode:
                            format: int32
                            type: integer
                          sources:
                            items:
                              properties:
                                configMap:
                                  properties:
                                    name:
                                      default: ""
                                      type: string
                                    items:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          mode:
                                            format: int32
                                            type: integer
                                          path:
                                            type: string
                                        required:
                                          - key
                                          - path
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    optional:
                                      type: boolean
                                  type: object
                                  x-kubernetes-map-type: atomic
                                downwardAPI:
                                  properties:
                                    items:
                                      items:
                                        properties:
                                          fieldRef:
                                            properties:
                                              apiVersion:
                                                type: string
                                              fieldPath:
                                                type: string
                                            required:
                                              - fieldPath
                                            type: object
                                            x-kubernetes-map-type: atomic
                                          mode:
                                            format: int32
                                            type: integer
                                          path:
                                            type: string
                                          resourceFieldRef:
                                            properties:
                                              containerName:
                                                type: string
                                              divisor:
                                                anyOf:
                                                  - type: integer
                                                  - type: string
                                                pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                                x-kubernetes-int-or-string: true
                                              resource:
                                                type: string
                                            required:
                                              - resource
                                            type: object
                                            x-kubernetes-map-type: atomic
                                        required:
                                          - path
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                  type: object
                                secret:
                                  properties:
                                    name:
                                      default: ""
                                      type: string
                                    items:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          mode:
                                            format: int32
                                            type: integer
                                          path:
                                            type: string
                                        required:
                                          - key
                                          - path
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    optional:
                                      type: boolean
                                  type: object
                                  x-kubernetes-map-type: atomic
                                serviceAccountToken:
                                  properties:
                                    audience:
                                      type: string
                                    expirationSeconds:
                                      format: int64
                                      type: integer
                                    path:
                                      type: string
                                  required:
                                    - path
                                  type: object
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                        type: object
                      secret:
                        properties:
                          defaultMode:
                            format: int32
                            type: integer
                          items:
                            items:
                              properties:
                                key:
                                  type: string
                                mode:
                                  format: int32
                                  type: integer
                                path:
                                  type: string
                              required:
                                - key
                                - path
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                          optional:
                            type: boolean
                          secretName:
                            type: string
                        type: object
                    required:
                      - name
                    type: object
                  type: array
                  x-kubernetes-list-map-keys:
                    - name
                  x-kubernetes-list-type: map
              required:
                - containers
              type: object
            status:
              description: What the controller last saw. Read-only.
              properties:
                actualReplicas:
                  description: How many pods are ready.
                  format: int32
                  type: integer
                annotations:
                  additionalProperties:
                    type: string
                  description: Notes that the controller leaves for clients.
                  type: object
                conditions:
                  description: Checks on the resource. Ready sums up the rest.
                  items:
                    properties:
                      lastTransitionTime:
                        description: When the result last changed.
                        type: string
                      message:
                        description: The cause as a sentence, for people.
                        type: string
                      reason:
                        description: The cause as one word, for programs.
                        type: string
                      severity:
                        description: Warning or Info for a check that cannot fail Ready; otherwise empty.
                        type: string
                      status:
                        description: "The result: True, False, or Unknown while work goes on."
                        type: string
                      type:
                        description: What is checked, such as Ready.
                        type: string
                    required:
                      - status
                      - type
                    type: object
                  type: array
                containerStatuses:
                  description: The image that each container was pinned to.
                  items:
                    properties:
                      name:
                        description: Which container.
                        type: string
                      imageDigest:
                        description: Its image by digest. Empty for a registry whose tags are not resolved.
                        type: string
                    type: object
                  type: array
                desiredReplicas:
                  description: How many pods the autoscaler wants.
                  format: int32
                  type: integer
                initContainerStatuses:
                  description: The image that each init container was pinned to.
                  items:
                    properties:
                      name:
                        description: Which init container.
                        type: string
                      imageDigest:
                        description: Its image by digest. Empty for a registry whose tags are not resolved.
                        type: string
                    type: object
                  type: array
                logUrl:
                  description: A link to the logs, from the template in config-observability.
                  type: string
                observedGeneration:
                  description: The status is current when this equals metadata.generation.
                  format: int64
                  type: integer
              type: object
          type: object
      served: true
      storage: true
      subresources:
        status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: domainmappings.serving.knative.dev
  labels:
    app.kubernetes.io/managed-by: cdk8s-knative
    app.kubernetes.io/name: knative-serving
    app.kubernetes.io/version: 1.22.1
    cdk8s-knative/component: serving-crds
    cdk8s-knative/phase: crds
    knative.dev/crd-install: "true"
spec:
  group: serving.knative.dev
  names:
    kind: DomainMapping
    categories:
      - all
      - knative
      - serving
    plural: domainmappings
    shortNames:
      - dm
    singular: domainmapping
  scope: Namespaced
  versions:
    - name: v1beta1
      additionalPrinterColumns:
        - name: URL
          jsonPath: .status.url
          type: string
        - name: Ready
          jsonPath: .status.conditions[?(@.type=='Ready')].status
          type: string
        - name: Reason
          jsonPath: .status.conditions[?(@.type=='Ready')].reason
          type: string
      schema:
        openAPIV3Schema:
          description: Serves a Service on another domain. The name of this object is the domain.
          properties:
            apiVersion:
              type: string
            kind:
              type: string
            metadata:
              type: object
            spec:
              description: Where requests for the domain go.
              properties:
                ref:
                  description: What answers on the domain.
                  properties:
                    apiVersion:
                      description: The target's API version, such as serving.knative.dev/v1.
                      type: string
                    kind:
                      description: The target's kind, such as Service.
                      type: string
                    name:
                      description: The target's name.
                      type: string
                    address:
                      description: Picks one by name, where the target has several addresses.
                      type: string
                    group:
                      description: The target's API group, for when apiVersion is left out.
                      type: string
                    namespace:
                      description: The target's namespace, which must be this mapping's own.
                      type: string
                  required:
                    - kind
                    - name
                  type: object
                tls:
                  description: Your own certificate, in place of an issued one.
                  properties:
                    secretName:
                      description: A TLS Secret in the same namespace.
                      type: string
                  required:
                    - secretName
                  type: object
              required:
                - ref
              type: object
            status:
              description: What the controller last saw. Read-only.
              properties:
                address:
                  description: Where other workloads in the cluster, such as event sources, send requests.
                  properties:
                    name:
                      description: Tells this address from others of the same resource.
                      type: string
                    CACerts:
                      description: The authorities, as PEM, that a client of this URL should trust.
                      type: string
                    audience:
                      description: The audience that an OIDC token for this URL must name.
                      type: string
                    url:
                      description: The URL to call.
                      type: string
                  type: object
                annotations:
                  additionalProperties:
                    type: string
                  description: Notes that the controller leaves for clients.
                  type: object
                conditions:
                  description: Checks on the resource. Ready sums up the rest.
                  items:
                    properties:
                      lastTransitionTime:
                        description: When the result last changed.
                        type: string
                      message:
                        description: The cause as a sentence, for people.
                        type: string
                      reason:
                        description: The cause as one word, for programs.
                        type: string
                      severity:
                        description: Warning or Info for a check that cannot fail Ready; otherwise empty.
                        type: string
                      status:
                        description: "The result: True, False, or Unknown while work goes on."
                        type: string
                      type:
                        description: What is checked, such as Ready.
                        type: string
                    required:
                      - status
                      - type
                    type: object
                  type: array
                observedGeneration:
                  description: The status is current when this equals metadata.generation.
                  format: int64
                  type: integer
                url:
                  description: The domain as a URL.
                  type: string
              type: object
          type: object
      served: true
      storage: true
      subresources:
        status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: certificates.networking.internal.knative.dev
  labels:
    app.kubernetes.io/component: networking
    app.kubernetes.io/managed-by: cdk8s-knative
    app.kubernetes.io/name: knative-serving
    app.kubernetes.io/version: 1.22.1
    cdk8s-knative/component: serving-crds
    cdk8s-knative/phase: crds
    knative.dev/crd-install: "true"
spec:
  group: networking.internal.knative.dev
  names:
    kind: Certificate
    categories:
      - knative-internal
      - networking
    plural: certificates
    shortNames:
      - kcert
    singular: certificate
  scope: Namespaced
  versions:
    - name: v1alpha1
      additionalPrinterColumns:
        - name: Ready
          jsonPath: .status.conditions[?(@.type=="Ready")].status
          type: string
        - name: Reason
          jsonPath: .status.conditions[?(@.type=="Ready")].reason
          type: string
      schema:
        openAPIV3Schema:
          properties:
            apiVersion:
              type: string
            kind:
              type: string
            metadata:
              type: object
            spec:
              properties:
                dnsNames:
                  items:
                    type: string
                  type: array
                domain:
                  type: string
                secretName:
                  type: string
              required:
                - dnsNames
                - secretName
              type: object
            status:
              description: What the controller last saw. Read-only.
              properties:
                annotations:
                  additionalProperties:
                    type: string
                  description: Notes that the controller leaves for clients.
                  type: object
                conditions:
                  description: Checks on the resource. Ready sums up the rest.
                  items:
                    properties:
                      lastTransitionTime:
                        description: When the result last changed.
                        type: string
                      message:
                        description: The cause as a sentence, for people.
                        type: string
                      reason:
                        description: The cause as one word, for programs.
                        type: string
                      severity:
                        description: Warning or Info for a check that cannot fail Ready; otherwise empty.
                        type: string
                      status:
                        description: "The result: True, False, or Unknown while work goes on."
                        type: string
                      type:
                        description: What is checked, such as Ready.
                        type: string
                    required:
                      - status
                      - type
                    type: object
                  type: array
                http01Challenges:
                  items:
                    properties:
                      serviceName:
                        type: string
                      serviceNamespace:
                        type: string
                      servicePort:
                        anyOf:
                          - type: integer
                          - type: string
                        x-kubernetes-int-or-string: true
                      url:
                        type: string
                    type: object
                  type: array
                notAfter:
                  format: date-time
                  type: string
                observedGeneration:
                  description: The status is current when this equals metadata.generation.
                  format: int64
                  type: integer
              type: object
          type: object
      served: true
      storage: true
      subresources:
        status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: clusterdomainclaims.networking.internal.knative.dev
  labels:
    app.kubernetes.io/component: networking
    app.kubernetes.io/managed-by: cdk8s-knative
    app.kubernetes.io/name: knative-serving
    app.kubernetes.io/version: 1.22.1
    cdk8s-knative/component: serving-crds
    cdk8s-knative/phase: crds
    knative.dev/crd-install: "true"
spec:
  group: networking.internal.knative.dev
  names:
    kind: ClusterDomainClaim
    categories:
      - knative-internal
      - networking
    plural: clusterdomainclaims
    shortNames:
      - cdc
    singular: clusterdomainclaim
  scope: Cluster
  versions:
    - name: v1alpha1
      schema:
        openAPIV3Schema:
          properties:
            apiVersion:
              type: string
            kind:
              type: string
            metadata:
              type: object
            spec:
              properties:
                namespace:
                  type: string
              required:
                - namespace
              type: object
          type: object
      served: true
      storage: true
      subresources:
        status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: ingresses.networking.internal.knative.dev
  labels:
    app.kubernetes.io/component: networking
    app.kubernetes.io/managed-by: cdk8s-knative
    app.kubernetes.io/name: knative-serving
    app.kubernetes.io/version: 1.22.1
    cdk8s-knative/component: serving-crds
    cdk8s-knative/phase: crds
    knative.dev/crd-install: "true"
spec:
  group: networking.internal.knative.dev
  names:
    kind: Ingress
    categories:
      - knative-internal
      - networking
    plural: ingresses
    shortNames:
      - kingress
      - king
    singular: ingress
  scope: Namespaced
  versions:
    - name: v1alpha1
      additionalPrinterColumns:
        - name: Ready
          jsonPath: .status.conditions[?(@.type=='Ready')].status
          type: string
        - name: Reason
          jsonPath: .status.conditions[?(@.type=='Ready')].reason
          type: string
      schema:
        openAPIV3Schema:
          properties:
            apiVersion:
              type: string
            kind:
              type: string
            metadata:
              type: object
            spec:
              properties:
                httpOption:
                  type: string
                rules:
                  items:
                    properties:
                      hosts:
                        items:
                          type: string
                        type: array
                      http:
                        properties:
                          paths:
                            items:
                              properties:
                                appendHeaders:
                                  additionalProperties:
                                    type: string
                                  type: object
                                headers:
                                  additionalProperties:
                                    properties:
                                      exact:
                                        type: string
                                    required:
                                      - exact
                                    type: object
                                  type: object
                                path:
                                  type: string
                                rewriteHost:
                                  type: string
                                splits:
                                  items:
                                    properties:
                                      appendHeaders:
                                        additionalProperties:
                                          type: string
                                        type: object
                                      percent:
                                        type: integer
                                      serviceName:
                                        type: string
                                      serviceNamespace:
                                        type: string
                                      servicePort:
                                        anyOf:
                                          - type: integer
                                          - type: string
                                        x-kubernetes-int-or-string: true
                                    required:
                                      - serviceName
                                      - serviceNamespace
                                      - servicePort
                                    type: object
                                  type: array
                              required:
                                - splits
                              type: object
                            type: array
                        required:
                          - paths
                        type: object
                      visibility:
                        type: string
                    type: object
                  type: array
                tls:
                  items:
                    properties:
                      hosts:
                        items:
                          type: string
                        type: array
                      secretName:
                        type: string
                      secretNamespace:
                        type: string
                    type: object
                  type: array
              type: object
            status:
              description: What the controller last saw. Read-only.
              properties:
                annotations:
                  additionalProperties:
                    type: string
                  description: Notes that the controller leaves for clients.
                  type: object
                conditions:
                  description: Checks on the resource. Ready sums up the rest.
                  items:
                    properties:
                      lastTransitionTime:
                        description: When the result last changed.
                        type: string
                      message:
                        description: The cause as a sentence, for people.
                        type: string
                      reason:
                        description: The cause as one word, for programs.
                        type: string
                      severity:
                        description: Warning or Info for a check that cannot fail Ready; otherwise empty.
                        type: string
                      status:
                        description: "The result: True, False, or Unknown while work goes on."
                        type: string
                      type:
                        description: What is checked, such as Ready.
                        type: string
                    required:
                      - status
                      - type
                    type: object
                  type: array
                observedGeneration:
                  description: The status is current when this equals metadata.generation.
                  format: int64
                  type: integer
                privateLoadBalancer:
                  properties:
                    ingress:
                      items:
                        properties:
                          domain:
                            type: string
                          domainInternal:
                            type: string
                          ip:
                            type: string
                          meshOnly:
                            type: boolean
                        type: object
                      type: array
                  type: object
                publicLoadBalancer:
                  properties:
                    ingress:
                      items:
                        properties:
                          domain:
                            type: string
                          domainInternal:
                            type: string
                          ip:
                            type: string
                          meshOnly:
                            type: boolean
                        type: object
                      type: array
                  type: object
              type: object
          type: object
      served: true
      storage: true
      subresources:
        status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: serverlessservices.networking.internal.knative.dev
  labels:
    app.kubernetes.io/component: networking
    app.kubernetes.io/managed-by: cdk8s-knative
    app.kubernetes.io/name: knative-serving
    app.kubernetes.io/version: 1.22.1
    cdk8s-knative/component: serving-crds
    cdk8s-knative/phase: crds
    knative.dev/crd-install: "true"
spec:
  group: networking.internal.knative.dev
  names:
    kind: ServerlessService
    categories:
      - knative-internal
      - networking
    plural: serverlessservices
    shortNames:
      - sks
    singular: serverlessservice
  scope: Namespaced
  versions:
    - name: v1alpha1
      additionalPrinterColumns:
        - name: Mode
          jsonPath: .spec.mode
          type: string
        - name: Activators
          jsonPath: .spec.numActivators
          type: integer
        - name: ServiceName
          jsonPath: .status.serviceName
          type: string
        - name: PrivateServiceName
          jsonPath: .status.privateServiceName
          type: string
        - name: Ready
          jsonPath: .status.conditions[?(@.type=='Ready')].status
          type: string
        - name: Reason
          jsonPath: .status.conditions[?(@.type=='Ready')].reason
          type: string
      schema:
        openAPIV3Schema:
          properties:
            apiVersion:
              type: string
            kind:
              type: string
            metadata:
              type: object
            spec:
              properties:
                mode:
                  type: string
                numActivators:
                  format: int32
                  type: integer
                objectRef:
                  properties:
                    apiVersion:
                      type: string
                    kind:
                      type: string
                    name:
                      type: string
                    fieldPath:
                      type: string
                    namespace:
                      type: string
                    resourceVersion:
                      type: string
                    uid:
                      type: string
                  type: object
                  x-kubernetes-map-type: atomic
                protocolType:
                  type: string
              required:
                - objectRef
                - protocolType
              type: object
            status:
              description: What the controller last saw. Read-only.
              properties:
                annotations:
                  additionalProperties:
                    type: string
                  description: Notes that the controller leaves for clients.
                  type: object
                conditions:
                  description: Checks on the resource. Ready sums up the rest.
                  items:
                    properties:
                      lastTransitionTime:
                        description: When the result last changed.
                        type: string
                      message:
                        description: The cause as a sentence, for people.
                        type: string
                      reason:
                        description: The cause as one word, for programs.
                        type: string
                      severity:
                        description: Warning or Info for a check that cannot fail Ready; otherwise empty.
                        type: string
                      status:
                        description: "The result: True, False, or Unknown while work goes on."
                        type: string
                      type:
                        description: What is checked, such as Ready.
                        type: string
                    required:
                      - status
                      - type
                    type: object
                  type: array
                observedGeneration:
                  description: The status is current when this equals metadata.generation.
                  format: int64
                  type: integer
                privateServiceName:
                  type: string
                serviceName:
                  type: string
              type: object
          type: object
      served: true
      storage: true
      subresources:
        status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: metrics.autoscaling.internal.knative.dev
  labels:
    app.kubernetes.io/managed-by: cdk8s-knative
    app.kubernetes.io/name: knative-serving
    app.kubernetes.io/version: 1.22.1
    cdk8s-knative/component: serving-crds
    cdk8s-knative/phase: crds
    knative.dev/crd-install: "true"
spec:
  group: autoscaling.internal.knative.dev
  names:
    kind: Metric
    categories:
      - knative-internal
      - autoscaling
    plural: metrics
    singular: metric
  scope: Namespaced
  versions:
    - name: v1alpha1
      additionalPrinterColumns:
        - name: Ready
          jsonPath: .status.conditions[?(@.type=='Ready')].status
          type: string
        - name: Reason
          jsonPath: .status.conditions[?(@.type=='Ready')].reason
          type: string
      schema:
        openAPIV3Schema:
          properties:
            apiVersion:
              type: string
            kind:
              type: string
            metadata:
              type: object
            spec:
              properties:
                panicWindow:
                  format: int64
                  type: integer
                scrapeTarget:
                  type: string
                stableWindow:
                  format: int64
                  type: integer
              required:
                - panicWindow
                - scrapeTarget
                - stableWindow
              type: object
            status:
              description: What the controller last saw. Read-only.
              properties:
                annotations:
                  additionalProperties:
                    type: string
                  description: Notes that the controller leaves for clients.
                  type: object
                conditions:
                  description: Checks on the resource. Ready sums up the rest.
                  items:
                    properties:
                      lastTransitionTime:
                        description: When the result last changed.
                        type: string
                      message:
                        description: The cause as a sentence, for people.
                        type: string
                      reason:
                        description: The cause as one word, for programs.
                        type: string
                      severity:
                        description: Warning or Info for a check that cannot fail Ready; otherwise empty.
                        type: string
                      status:
                        description: "The result: True, False, or Unknown while work goes on."
                        type: string
                      type:
                        description: What is checked, such as Ready.
                        type: string
                    required:
                      - status
                      - type
                    type: object
                  type: array
                observedGeneration:
                  description: The status is current when this equals metadata.generation.
                  format: int64
                  type: integer
              type: object
          type: object
      served: true
      storage: true
      subresources:
        status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: podautoscalers.autoscaling.internal.knative.dev
  labels:
    app.kubernetes.io/managed-by: cdk8s-knative
    app.kubernetes.io/name: knative-serving
    app.kubernetes.io/version: 1.22.1
    cdk8s-knative/component: serving-crds
    cdk8s-knative/phase: crds
    knative.dev/crd-install: "true"
spec:
  group: autoscaling.internal.knative.dev
  names:
    kind: PodAutoscaler
    categories:
      - knative-internal
      - autoscaling
    plural: podautoscalers
    shortNames:
      - kpa
      - pa
    singular: podautoscaler
  scope: Namespaced
  versions:
    - name: v1alpha1
      additionalPrinterColumns:
        - name: DesiredScale
          jsonPath: .status.desiredScale
          type: integer
        - name: ActualScale
          jsonPath: .status.actualScale
          type: integer
        - name: Ready
          jsonPath: .status.conditions[?(@.type=='Ready')].status
          type: string
        - name: Reason
          jsonPath: .status.conditions[?(@.type=='Ready')].reason
          type: string
      schema:
        openAPIV3Schema:
          properties:
            apiVersion:
              type: string
            kind:
              type: string
            metadata:
              type: object
            spec:
              properties:
                containerConcurrency:
                  format: int64
                  type: integer
                protocolType:
                  type: string
                reachability:
                  type: string
                scaleTargetRef:
                  properties:
                    apiVersion:
                      type: string
                    kind:
                      type: string
                    name:
                      type: string
                  type: object
                  x-kubernetes-map-type: atomic
              required:
                - protocolType
                - scaleTargetRef
              type: object
            status:
              description: What the controller last saw. Read-only.
              properties:
                actualScale:
                  format: int32
                  type: integer
                annotations:
                  additionalProperties:
                    type: string
                  description: Notes that the controller leaves for clients.
                  type: object
                conditions:
                  description: Checks on the resource. Ready sums up the rest.
                  items:
                    properties:
                      lastTransitionTime:
                        description: When the result last changed.
                        type: string
                      message:
                        description: The cause as a sentence, for people.
                        type: string
                      reason:
                        description: The cause as one word, for programs.
                        type: string
                      severity:
                        description: Warning or Info for a check that cannot fail Ready; otherwise empty.
                        type: string
                      status:
                        description: "The result: True, False, or Unknown while work goes on."
                        type: string
                      type:
                        description: What is checked, such as Ready.
                        type: string
                    required:
                      - status
                      - type
                    type: object
                  type: array
                desiredScale:
                  format: int32
                  type: integer
                metricsServiceName:
                  type: string
                observedGeneration:
                  description: The status is current when this equals metadata.generation.
                  format: int64
                  type: integer
                serviceName:
                  type: string
              required:
                - metricsServiceName
                - serviceName
              type: object
          type: object
      served: true
      storage: true
      subresources:
        status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: images.caching.internal.knative.dev
  labels:
    app.kubernetes.io/managed-by: cdk8s-knative
    app.kubernetes.io/name: knative-serving
    app.kubernetes.io/version: 1.22.1
    cdk8s-knative/component: serving-crds
    cdk8s-knative/phase: crds
    knative.dev/crd-install: "true"
spec:
  group: caching.internal.knative.dev
  names:
    kind: Image
    categories:
      - knative-internal
      - caching
    plural: images
    singular: image
  scope: Namespaced
  versions:
    - name: v1alpha1
      additionalPrinterColumns:
        - name: Image
          jsonPath: .spec.image
          type: string
      schema:
        openAPIV3Schema:
          properties:
            apiVersion:
              type: string
            kind:
              type: string
            metadata:
              type: object
            spec:
              properties:
                image:
                  type: string
                imagePullSecrets:
                  items:
                    properties:
                      name:
                        default: ""
                        type: string
                    type: object
                    x-kubernetes-map-type: atomic
                  type: array
                serviceAccountName:
                  type: string
              required:
                - image
              type: object
            status:
              description: What the controller last saw. Read-only.
              properties:
                annotations:
                  additionalProperties:
                    type: string
                  description: Notes that the controller leaves for clients.
                  type: object
                conditions:
                  description: Checks on the resource. Ready sums up the rest.
                  items:
                    properties:
                      lastTransitionTime:
                        description: When the result last changed.
                        type: string
                      message:
                        description: The cause as a sentence, for people.
                        type: string
                      reason:
                        description: The cause as one word, for programs.
                        type: string
                      severity:
                        description: Warning or Info for a check that cannot fail Ready; otherwise empty.
                        type: string
                      status:
                        description: "The result: True, False, or Unknown while work goes on."
                        type: string
                      type:
                        description: What is checked, such as Ready.
                        type: string
                    required:
                      - status
                      - type
                    type: object
                  type: array
                observedGeneration:
                  description: The status is current when this equals metadata.generation.
                  format: int64
                  type: integer
              type: object
          type: object
      served: true
      storage: true
      subresources:
        status: {}
# End of 10-crds.yaml from cdk8s-knative. Keep this line.
