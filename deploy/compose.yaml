# One bot with its data in a volume. Put DISCORD_TOKEN=... and any other settings in deploy/.env, then:
#   docker compose -f deploy/compose.yaml up -d
name: tercio

services:
  bot:
    build: ..
    env_file:
      - path: .env
        required: false
    environment:
      DISCORD_TOKEN: ${DISCORD_TOKEN:?put DISCORD_TOKEN in deploy/.env}
      TERCIO_DATA: /data
      TERCIO_METRICS: ${TERCIO_METRICS:-127.0.0.1:9184}
    volumes:
      - data:/data
    # Each start uses one of the day's 1,000 logins for each shard, and Docker restarts a failed
    # container within a minute at most. So a failed bot waits before it lets Docker know.
    command:
      - sh
      - -c
      - |
        trap 'kill $$!; wait $$!; exit $$?' TERM
        tercio run & wait $$! && exit
        sleep 90 & wait; exit 1
    # The image has no curl, so bash asks for /health.
    healthcheck:
      test:
        - CMD
        - bash
        - -c
        - |
          exec 3<>"/dev/tcp/127.0.0.1/$${TERCIO_METRICS##*:}" || exit 1
          printf 'GET /health HTTP/1.0\r\n\r\n' >&3
          answer=$$(cat <&3)
          echo "$${answer##*$$'\n'}"
          [[ $$answer == HTTP/1.?\ 200* ]]
      interval: 30s
      timeout: 10s
      start_period: 1m
    restart: unless-stopped
    # The bot takes up to a minute to finish its replies.
    stop_grace_period: 70s
    read_only: true
    cap_drop: [ALL]

volumes:
  data:
