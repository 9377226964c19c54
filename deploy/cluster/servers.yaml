apiVersion: apps/v1
# They store nothing. This kind gives them names that last, for clients' lists.
kind: StatefulSet
metadata:
  name: rigcast
  labels:
    app.kubernetes.io/name: rigcast
spec:
  replicas: 3
  serviceName: rigcast-servers
  # They start together. An update still replaces one at a time.
  podManagementPolicy: Parallel
  minReadySeconds: 5
  selector:
    matchLabels:
      app.kubernetes.io/name: rigcast
  template:
    metadata:
      labels:
        app.kubernetes.io/name: rigcast
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      # It covers preStop, and the 10 s that calls under way are given.
      terminationGracePeriodSeconds: 30
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: rigcast
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: server
          image: rigcast
          args:
            - --listen=0.0.0.0:7410
            - --advertise=$(POD_IP):7410
            - --health=0.0.0.0:7411
            - --web=0.0.0.0:7412
            - --database=postgresql://rigcast@rigcast-database/rigcast
            - --max-storage=8GiB
            - --max-memory=2GiB
            - --import-memory=768MiB
            - --tokens=/etc/rigcast/tokens/tokens
            - --tls-cert=/etc/rigcast/tls/tls.crt
            - --tls-key=/etc/rigcast/tls/tls.key
            - --peer-name=rigcast
          env:
            - name: POD_IP
              valueFrom:
                fieldRef:
                  fieldPath: status.podIP
            - name: PGPASSWORD
              valueFrom:
                secretKeyRef:
                  name: rigcast-database
                  key: password
          ports:
            - name: api
              containerPort: 7410
            - name: health
              containerPort: 7411
            - name: web
              containerPort: 7412
          # Health fails while the database is away, which no restart would cure. So it must not be
          # a liveness probe.
          readinessProbe:
            grpc:
              port: 7411
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 2
          lifecycle:
            # Time for the Service to stop sending new connections here.
            preStop:
              exec:
                command: [sleep, "5"]
          resources:
            requests:
              cpu: 500m
              memory: 512Mi
            # It covers --max-memory and four importers, with 3 GiB over for calls under way.
            limits:
              memory: 8Gi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            # A backup makes its copy here.
            - name: scratch
              mountPath: /tmp
            # Whole folders: a subPath would never see a changed secret.
            - name: tokens
              mountPath: /etc/rigcast/tokens
              readOnly: true
            - name: tls
              mountPath: /etc/rigcast/tls
              readOnly: true
      volumes:
        - name: scratch
          emptyDir: {}
        - name: tokens
          secret:
            secretName: rigcast-tokens
            defaultMode: 0440
        - name: tls
          secret:
            secretName: rigcast-tls
            defaultMode: 0440
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: rigcast
  labels:
    app.kubernetes.io/name: rigcast
spec:
  maxUnavailable: 1
  # Or no node could be drained while the database is away.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: rigcast
