# A Service balances connections, and a gRPC client has only one. HAProxy balances its calls.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: atwood-balancer
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/name: atwood-balancer}
  template:
    metadata:
      labels: {app.kubernetes.io/name: atwood-balancer}
    spec:
      # The pause below, and haproxy.cfg's hard-stop-after.
      terminationGracePeriodSeconds: 30
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 99
        runAsGroup: 99
        fsGroup: 99
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: atwood-balancer}
      containers:
        - name: haproxy
          image: haproxy:3.2
          env:
            - name: NAMESPACE
              valueFrom:
                fieldRef: {fieldPath: metadata.namespace}
            # HAProxy does not use the search list of resolv.conf.
            - {name: REPLICAS, value: atwood-replicas.$(NAMESPACE).svc.cluster.local}
          ports:
            - {name: https, containerPort: 8443}
            - {name: probes, containerPort: 8404}
          resources:
            requests: {cpu: 500m, memory: 256Mi}
            limits: {cpu: "2", memory: 1Gi}
          readinessProbe:
            httpGet: {path: /healthz, port: probes}
            periodSeconds: 5
          livenessProbe:
            httpGet: {path: /healthz, port: probes}
            timeoutSeconds: 5
          lifecycle:
            # Connections still come until every node has heard that the pod is leaving.
            preStop:
              exec: {command: [sleep, "5"]}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: configuration, mountPath: /usr/local/etc/haproxy, readOnly: true}
            - {name: tls, mountPath: /etc/atwood/tls, readOnly: true}
      volumes:
        - name: configuration
          configMap: {name: atwood-balancer}
        - name: tls
          secret: {secretName: atwood-tls, defaultMode: 0440}
---
apiVersion: v1
kind: Service
metadata:
  name: atwood
spec:
  type: LoadBalancer
  selector: {app.kubernetes.io/name: atwood-balancer}
  ports:
    - {name: https, port: 443, targetPort: https}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: atwood-balancer
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: atwood-balancer}
