# PostgreSQL and three servers on one machine. It needs tls.crt, tls.key, tokens and password beside
# this file; see docs/deploy.md.
name: rigcast-cluster

x-server: &server
  image: rigcast:0.1.0
  restart: unless-stopped
  depends_on:
    database:
      condition: service_healthy
  # The shell keeps the password out of the command line and of `docker inspect`. Each server's
  # `command` is added to these flags.
  entrypoint:
    - bash
    - -c
    - PGPASSWORD=$$(</run/secrets/password) exec "$$0" "$$@"
    - rigcast-server
    - --database=postgresql://rigcast@database/rigcast
    - --health=0.0.0.0:7411
    - --tokens=/run/secrets/tokens
    - --tls-cert=/run/secrets/tls.crt
    - --tls-key=/run/secrets/tls.key
    - --peer-name=rigcast
  environment:
    # The image's volume, where a backup makes its copy.
    TMPDIR: /var/lib/rigcast
  secrets: [password, tokens, tls.crt, tls.key]
  networks: [default, database]
  # Calls under way get 10 s, which is also when Docker would otherwise kill it.
  stop_grace_period: 30s
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  # Each listens on the ports that it publishes, so that its links are right.
  server-1:
    <<: *server
    build:
      context: ../..
      dockerfile: deploy/container/Dockerfile
    command: [--listen=0.0.0.0:7410, --advertise=server-1:7410, --web=0.0.0.0:7412]
    ports: ["7410:7410", "7412:7412"]
  server-2:
    <<: *server
    pull_policy: never
    command: [--listen=0.0.0.0:7420, --advertise=server-2:7420, --web=0.0.0.0:7422]
    ports: ["7420:7420", "7422:7422"]
  server-3:
    <<: *server
    pull_policy: never
    command: [--listen=0.0.0.0:7430, --advertise=server-3:7430, --web=0.0.0.0:7432]
    ports: ["7430:7430", "7432:7432"]

  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: rigcast
      POSTGRES_PASSWORD_FILE: /run/secrets/password
    secrets: [password]
    networks: [database]
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the server that sets up a new database listens only on its Unix socket.
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, rigcast]
      interval: 2s
      start_period: 60s
    stop_grace_period: 60s
    security_opt: ["no-new-privileges:true"]

networks:
  database:
    internal: true

volumes:
  database:

secrets:
  password:
    file: password
  tokens:
    file: tokens
  tls.crt:
    file: tls.crt
  tls.key:
    file: tls.key
