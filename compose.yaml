# Parlour on PostgreSQL, for Compose 2.30 or newer. See "In a container" in docs/deployment.md.
x-required: ${POSTGRES_PASSWORD?Set POSTGRES_PASSWORD in .env}

# Compose's own format takes a `$` in a secret for the start of a variable. The raw one passes on
# all that follows the `=`. Parlour takes off the quotes and the comment itself, except from
# POSTGRES_PASSWORD, which both services use exactly as it is written.
x-settings: &settings
  - path: .env
    format: raw

services:
  parlour:
    build: .
    init: true
    restart: unless-stopped
    stop_grace_period: 30s
    # On loopback only, so whoever connects is a proxy on this machine.
    ports: ["127.0.0.1:${PORT:-8000}:${PORT:-8000}"]
    env_file: *settings
    environment:
      PARLOUR_IN_COMPOSE: "on"
      HOST: 0.0.0.0
      PORT: ${PORT:-8000}
      NUM_PROXIES: ${NUM_PROXIES:-1}
      DATABASE_URL: postgres://parlour@database/parlour
    volumes: ["data:/data"]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    logging: &logging
      # Docker's default driver keeps every line, until the disk is full.
      driver: local
    depends_on:
      database:
        condition: service_healthy

  database:
    image: postgres:15
    restart: unless-stopped
    env_file: *settings
    environment:
      POSTGRES_USER: parlour
    volumes: ["database:/var/lib/postgresql/data"]
    logging: *logging
    healthcheck:
      # Over TCP, because the first start runs a passing server on the socket alone.
      test: ["CMD", "pg_isready", "--host=127.0.0.1", "--username=parlour"]
      interval: 2s
      retries: 30

volumes:
  data:
  database:
