# One address for all, which leads to a server that is ready.
apiVersion: v1
kind: Service
metadata:
  name: rigcast
  labels:
    app.kubernetes.io/name: rigcast
spec:
  selector:
    app.kubernetes.io/name: rigcast
  ports:
    - name: api
      port: 7410
      targetPort: api
    - name: web
      port: 7412
      targetPort: web
---
# A name for each server, such as rigcast-0.rigcast-servers, for clients that take a list.
apiVersion: v1
kind: Service
metadata:
  name: rigcast-servers
  labels:
    app.kubernetes.io/name: rigcast
spec:
  clusterIP: None
  # A server that has lost the database says so, which tells a client more than an unknown name.
  publishNotReadyAddresses: true
  selector:
    app.kubernetes.io/name: rigcast
  ports:
    - name: api
      port: 7410
      targetPort: api
