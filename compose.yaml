services:
  bot:
    build: .
    restart: unless-stopped
    init: true
    stop_grace_period: 15s
    environment:
      DISCORD_TOKEN: ${DISCORD_TOKEN:?Put DISCORD_TOKEN in .env}
      BENDOMINO_DB: ${BENDOMINO_DB:-}
      DATABASE_URL: ${DATABASE_URL:-}
      BENDOMINO_PRIVACY_URL: ${BENDOMINO_PRIVACY_URL:-}
      BENDOMINO_SUPPORT: ${BENDOMINO_SUPPORT:-}
    volumes:
      - data:/data
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import urllib.request; urllib.request.urlopen("http://127.0.0.1:9100/healthz")
      interval: 30s
      timeout: 10s
      start_period: 60s

volumes:
  data:
