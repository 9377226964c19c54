# PostgreSQL and three servers. It needs tls.crt, tls.key, tokens and password beside this file; see
# docs/deploy.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

resources:
  - database.yaml
  - servers.yaml
  - services.yaml

# No registry has this image: set newName to where you have pushed it.
images:
  - name: rigcast
    newName: rigcast
    newTag: 0.1.0

secretGenerator:
  # Its name ends in a hash, so a new certificate restarts the servers, which read it only then.
  - name: rigcast-tls
    type: kubernetes.io/tls
    files: [tls.crt, tls.key]
  # Its name stays, since the running servers follow this file.
  - name: rigcast-tokens
    files: [tokens]
    options:
      disableNameSuffixHash: true
  - name: rigcast-database
    files: [password]
