# One PostgreSQL with no standby: while it is down, so are the servers. If you run a replicated one,
# leave this file out, and name yours in servers.yaml.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: rigcast-database
  labels:
    app.kubernetes.io/name: rigcast-database
spec:
  replicas: 1
  serviceName: rigcast-database
  selector:
    matchLabels:
      app.kubernetes.io/name: rigcast-database
  template:
    metadata:
      labels:
        app.kubernetes.io/name: rigcast-database
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 60
      securityContext:
        runAsNonRoot: true
        runAsUser: 999
        runAsGroup: 999
        fsGroup: 999
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: postgres
          image: postgres:17
          env:
            - name: POSTGRES_USER
              value: rigcast
            - name: POSTGRES_PASSWORD
              valueFrom:
                secretKeyRef:
                  name: rigcast-database
                  key: password
            # PostgreSQL must own its folder, and the volume's top belongs to root.
            - name: PGDATA
              value: /var/lib/postgresql/data/pgdata
          ports:
            - name: postgres
              containerPort: 5432
          # Over TCP, since the server that sets up a new database listens only on its Unix socket.
          readinessProbe:
            exec:
              command: [pg_isready, -h, 127.0.0.1, -U, rigcast]
            periodSeconds: 2
            timeoutSeconds: 3
          resources:
            requests:
              cpu: 500m
              memory: 512Mi
            limits:
              memory: 2Gi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: data
              mountPath: /var/lib/postgresql/data
            - name: sockets
              mountPath: /var/run/postgresql
            - name: scratch
              mountPath: /tmp
      volumes:
        - name: sockets
          emptyDir: {}
        - name: scratch
          emptyDir: {}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests:
            # The servers may store 8 GiB. The rest is for the write-ahead log and dead rows.
            storage: 20Gi
---
apiVersion: v1
kind: Service
metadata:
  name: rigcast-database
  labels:
    app.kubernetes.io/name: rigcast-database
spec:
  selector:
    app.kubernetes.io/name: rigcast-database
  ports:
    - name: postgres
      port: 5432
      targetPort: postgres
---
# It has no TLS, and whoever can write to it has every right, so only the servers may reach it.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: rigcast-database
  labels:
    app.kubernetes.io/name: rigcast-database
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: rigcast-database
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchLabels:
              app.kubernetes.io/name: rigcast
      ports:
        - port: postgres
