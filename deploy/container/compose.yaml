# It needs tls.crt and tls.key beside this file, and a first token; see docs/deploy.md.
name: rigcast

services:
  server:
    image: rigcast:0.1.0
    build:
      context: ../..
      dockerfile: deploy/container/Dockerfile
    restart: unless-stopped
    ports:
      - "7410:7410"
      - "7412:7412"
    volumes:
      - data:/var/lib/rigcast
    secrets:
      - tls.crt
      - tls.key
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

volumes:
  data:

secrets:
  tls.crt:
    file: tls.crt
  tls.key:
    file: tls.key
