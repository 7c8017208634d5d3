# Copy .env.example to .env in this folder, fill it in, then: docker compose up --detach --build
name: comptoir

x-comptoir: &comptoir
  build: { context: .., dockerfile: docker/Dockerfile }
  env_file: [{ path: .env, required: false }]
  environment:
    DATABASE_URL: postgres://comptoir:${POSTGRES_PASSWORD:?see .env.example}@postgres:5432/comptoir
    REDIS_URL: redis://redis:6379/0
    SECRET_KEY: ${SECRET_KEY:?see .env.example}
    COMPTOIR_SHOP_SECRET: ${COMPTOIR_SHOP_SECRET:?see .env.example}
    COMPTOIR_AUDIT_KEY: ${COMPTOIR_AUDIT_KEY:?see .env.example}
    COMPTOIR_PUBLIC_URL: ${COMPTOIR_PUBLIC_URL:?see .env.example}
    # A proxy on the host reaches the container from Docker's own network.
    COMPTOIR_TRUSTED_PROXIES: ${COMPTOIR_TRUSTED_PROXIES:-127.0.0.1,172.16.0.0/12,192.168.0.0/16}
    COMPTOIR_PORT: "8000"
    COMPTOIR_ALIVE_FILE: /tmp/alive
  volumes:
    - data:/data
    - ./tools:/shop/tools:ro
    - ./skills:/shop/skills:ro
    - ./programs:/shop/programs:ro
  extra_hosts: ["host.docker.internal:host-gateway"] # Only Docker Desktop knows this name by itself.
  init: true
  restart: unless-stopped
  depends_on:
    migrate: { condition: service_completed_successfully }
    redis: { condition: service_healthy }

x-celery: &celery
  <<: *comptoir
  stop_grace_period: 130s # Longer than a turn, so that running ones finish.
  healthcheck:
    test: [CMD-SHELL, 'find "$$COMPTOIR_ALIVE_FILE" -mmin -1 | grep -q .']
    interval: 15s
    start_period: 30s

services:
  migrate:
    <<: *comptoir
    command: [comptoir, migrate]
    restart: "no"
    depends_on:
      postgres: { condition: service_healthy }

  web:
    <<: *comptoir
    command: [comptoir, serve]
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      # Not /readyz, which also fails for beat and the workers. They have checks of their own.
      test:
        - CMD-SHELL
        - python -c "import urllib.request as web; web.urlopen('http://127.0.0.1:$$COMPTOIR_PORT/healthz')"
      interval: 15s
      timeout: 10s
      start_period: 30s

  worker:
    <<: *celery
    command: [comptoir, worker, "--queues=turns,periodic"]

  background:
    <<: *celery
    command: [comptoir, worker, "--queues=mail,indexing,sync"]

  beat:
    <<: *celery
    command: [comptoir, beat]

  postgres:
    image: pgvector/pgvector:pg18
    environment:
      POSTGRES_USER: comptoir
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?see .env.example}
    volumes: [postgres:/var/lib/postgresql]
    restart: unless-stopped
    healthcheck:
      # Over TCP, which the image's set-up server does not listen on.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=comptoir]
      interval: 5s
      start_period: 60s

  redis:
    image: redis:7
    command: [redis-server, --save, "", --appendonly, "no"] # It holds nothing that must survive.
    restart: unless-stopped
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

volumes:
  data:
  postgres:
