FROM rust:1.95-bookworm AS build
WORKDIR /src
COPY . .
RUN --mount=type=cache,target=/usr/local/cargo/registry \
    --mount=type=cache,target=/src/target \
    cargo install --locked --path . --root /out

# The binary carries its own root certificates, time zones, rule tables and a font for Latin, Greek and
# Cyrillic. The Noto fonts draw names in other scripts.
FROM debian:bookworm-slim
RUN apt-get update \
    && apt-get install --yes --no-install-recommends fonts-noto-core fonts-noto-cjk fonts-noto-color-emoji \
    && rm -rf /var/lib/apt/lists/*
RUN install --directory --owner=10001 --group=10001 --mode=700 /data
COPY --from=build /out/bin/tercio /usr/local/bin/tercio
USER 10001:10001
ENV TERCIO_DATA=/data
WORKDIR /data
VOLUME /data
CMD ["tercio", "run"]
