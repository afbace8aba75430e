# A shared Redis for several clones or machines. See docs/several-machines.md.
#   export SWARM_REDIS_PASSWORD=$(openssl rand -hex 24)
#   docker compose up -d
#   export SWARM_REDIS_URL=redis://:$SWARM_REDIS_PASSWORD@127.0.0.1:6379
services:
  redis:
    image: redis:7-alpine
    restart: unless-stopped
    command:
      - redis-server
      - --appendonly
      - "yes"
      - --appendfsync
      - always
      - --maxmemory-policy
      - noeviction
      - --requirepass
      - ${SWARM_REDIS_PASSWORD:?Set SWARM_REDIS_PASSWORD}
    environment:
      REDISCLI_AUTH: ${SWARM_REDIS_PASSWORD}
    ports:
      - 127.0.0.1:${SWARM_REDIS_PORT:-6379}:6379
    volumes:
      - redis:/data
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 5s

  # SWARM_REPOSITORY=~/shop docker compose --profile workers up -d --scale worker=3
  worker:
    profiles: [workers]
    build: .
    init: true
    restart: unless-stopped
    # Time to save the work in hand.
    stop_grace_period: 1m
    depends_on:
      redis:
        condition: service_healthy
    environment:
      SWARM_REDIS_URL: redis://:${SWARM_REDIS_PASSWORD}@redis:6379
      CODEX_API_KEY:
      ANTHROPIC_API_KEY:
      SLACK_WEBHOOK_URL:
    volumes:
      - ${SWARM_REPOSITORY:-.}:/repository:ro
    # The sandbox needs user namespaces and a /proc of its own, which Docker's defaults forbid.
    security_opt:
      - seccomp=unconfined
      - apparmor=unconfined
      - systempaths=unconfined

volumes:
  redis:
