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
