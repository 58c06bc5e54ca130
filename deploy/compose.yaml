# One bot with its data in a volume. Put DISCORD_TOKEN=... in deploy/.env, then:
#   docker compose -f deploy/compose.yaml up -d
name: tercio

services:
  bot:
    build: ..
    environment:
      DISCORD_TOKEN: ${DISCORD_TOKEN:?put DISCORD_TOKEN in deploy/.env}
    volumes:
      - data:/data
    # Discord resets the token after 1,000 logins in a day, and Docker restarts a failed
    # container within a minute at most. So a failed bot waits before it lets Docker know.
    command:
      - sh
      - -c
      - |
        trap 'kill $$!; wait; exit' TERM
        tercio run & wait $$! && exit
        sleep 90 & wait; exit 1
    restart: unless-stopped
    read_only: true
    cap_drop: [ALL]

volumes:
  data:
