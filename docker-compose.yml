name: vatra

x-app: &app
  build: .
  environment:
    DATABASE_URL: postgresql://vatra:${POSTGRES_PASSWORD:?set it in .env}@postgres:5432/vatra
    REDIS_URL: redis://redis:6379/0
    SECRET_KEY: ${SECRET_KEY:?set it in .env}
    ALLOWED_HOSTS: ${ALLOWED_HOSTS:-}
    VATRA_PUBLIC_URL: ${VATRA_PUBLIC_URL:-}
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_started

services:
  web:
    <<: *app
    command: [python, manage.py, serve, --host, 0.0.0.0, --port, "8000", --workers, "2"]
    ports: ["127.0.0.1:8000:8000"]

  worker:
    <<: *app
    command: [celery, -A, vatra_service, worker]

  beat:
    <<: *app
    command: [celery, -A, vatra_service, beat]

  postgres:
    image: postgres:15
    environment:
      POSTGRES_USER: vatra
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, vatra]
      interval: 2s
      retries: 30

  redis:
    image: redis:7
    command: [redis-server, --save, ""]

volumes:
  postgres:
