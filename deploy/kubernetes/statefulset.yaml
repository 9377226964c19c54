apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: rigcast
  labels:
    app.kubernetes.io/name: rigcast
spec:
  # A second would have a data folder of its own, and so other rigs. See ../cluster for several.
  replicas: 1
  serviceName: rigcast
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
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: server
          image: rigcast
          args:
            - --listen=0.0.0.0:7410
            - --health=0.0.0.0:7411
            - --web=0.0.0.0:7412
            - --data=/var/lib/rigcast/data
            - --max-storage=8GiB
            - --max-memory=2GiB
            - --import-memory=768MiB
            - --tokens=/etc/rigcast/tokens/tokens
            - --tls-cert=/etc/rigcast/tls/tls.crt
            - --tls-key=/etc/rigcast/tls/tls.key
          ports:
            - name: api
              containerPort: 7410
            - name: health
              containerPort: 7411
            - name: web
              containerPort: 7412
          # The kubelet speaks no TLS, so it asks the health port, which opens once rigs are loaded.
          startupProbe:
            grpc:
              port: 7411
            periodSeconds: 2
            failureThreshold: 150
          readinessProbe:
            grpc:
              port: 7411
            periodSeconds: 5
            timeoutSeconds: 3
          livenessProbe:
            grpc:
              port: 7411
            periodSeconds: 20
            timeoutSeconds: 10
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
            - name: data
              mountPath: /var/lib/rigcast
            # Whole folders: a subPath would never see a changed secret.
            - name: tokens
              mountPath: /etc/rigcast/tokens
              readOnly: true
            - name: tls
              mountPath: /etc/rigcast/tls
              readOnly: true
      volumes:
        - name: tokens
          secret:
            secretName: rigcast-tokens
            defaultMode: 0440
        - name: tls
          secret:
            secretName: rigcast-tls
            defaultMode: 0440
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests:
            # Over twice --max-storage, since a backup makes a copy here.
            storage: 20Gi
