# Put DISCORD_TOKEN=... in a file called .env, then: docker compose up -d --build
# docs/hosting.md says how to switch to PostgreSQL.
services:
  turnkeeper:
    build: .
    restart: unless-stopped
    env_file: .env
    init: true
    stop_grace_period: 30s
    volumes:
      - data:/data
    logging:
      options:
        max-size: 10m
        max-file: "3"
    depends_on:
      postgres:
        condition: service_healthy
        required: false

  postgres:
    profiles: [postgres]
    image: postgres:15-bookworm
    restart: unless-stopped
    environment:
      POSTGRES_USER: turnkeeper
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, turnkeeper]
      interval: 5s
      retries: 12

volumes:
  data:
  postgres:
