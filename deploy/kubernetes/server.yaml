apiVersion: apps/v1
kind: Deployment
metadata:
  name: atwood
spec:
  # The number of replicas is scaling.yaml's. Given here, it would be reset by every apply.
  selector:
    matchLabels: {app.kubernetes.io/name: atwood}
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  # The balancer finds a new replica through DNS, whose answers may be 30 s old.
  minReadySeconds: 35
  template:
    metadata:
      labels: {app.kubernetes.io/name: atwood}
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "9464"
    spec:
      # The drain, 2 s for stalled readers, and up to 16 s for a score that is on its way.
      terminationGracePeriodSeconds: 40
      automountServiceAccountToken: false
      # They would be variables named ATWOOD_*, like the settings.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: atwood}
      containers:
        - name: server
          image: atwood
          envFrom:
            - configMapRef: {name: atwood-settings}
          env:
            - {name: ATWOOD_KEY_FILE, value: /etc/atwood/keys/keys.json}
            # The balancer ends TLS, and network.yaml lets nothing else reach a replica.
            - {name: ATWOOD_BEHIND_TLS_PROXY, value: "true"}
            # The balancer takes up to 4 s to see that a replica is leaving.
            - {name: ATWOOD_DRAIN, value: 10s}
            - name: ATWOOD_DATABASE_URL
              valueFrom:
                secretKeyRef: {name: atwood-database, key: url}
            # The server would otherwise count the node's cores.
            - name: ATWOOD_WORKERS
              valueFrom:
                resourceFieldRef: {resource: limits.cpu}
          ports:
            - {name: grpc, containerPort: 50051}
            - {name: http, containerPort: 8080}
            - {name: metrics, containerPort: 9464}
          resources:
            requests: {cpu: "1", memory: 512Mi}
            limits: {cpu: "2", memory: 1Gi}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 60
          # Only this asks after the database, which a restart would not bring back.
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 5
            timeoutSeconds: 5
          livenessProbe:
            grpc: {port: 50051}
            periodSeconds: 15
            timeoutSeconds: 10
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: keys, mountPath: /etc/atwood/keys, readOnly: true}
      volumes:
        - name: keys
          secret: {secretName: atwood-keys, defaultMode: 0440}
---
# Headless, so that its name has an address for each replica.
apiVersion: v1
kind: Service
metadata:
  name: atwood-replicas
spec:
  clusterIP: None
  # The balancer makes its own checks, and keeps simulations going while no replica is ready.
  publishNotReadyAddresses: true
  selector: {app.kubernetes.io/name: atwood}
  ports:
    - {name: grpc, port: 50051}
    - {name: http, port: 8080}
    - {name: metrics, port: 9464}
