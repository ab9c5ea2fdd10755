# Parlour on PostgreSQL. See "In a container" in docs/deployment.md.
services:
  parlour:
    build: .
    init: true
    restart: unless-stopped
    stop_grace_period: 30s
    ports: ["127.0.0.1:8000:8000"]
    env_file: .env
    environment:
      DATABASE_URL: postgres://parlour@database/parlour
      PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    volumes: ["data:/data"]
    depends_on:
      database:
        condition: service_healthy

  database:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: parlour
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, because the first start runs a passing server on the socket alone.
      test: ["CMD", "pg_isready", "--host=127.0.0.1", "--username=parlour"]
      interval: 2s
      retries: 30

volumes:
  data:
  database:
