FROM rust:1.95-bookworm AS build
WORKDIR /src
COPY . .
RUN --mount=type=cache,target=/usr/local/cargo/registry \
    --mount=type=cache,target=/src/target \
    cargo install --locked --path . --root /out

# The binary carries its own root certificates, time zones, font and rule tables.
FROM debian:bookworm-slim
RUN install --directory --owner=10001 --group=10001 --mode=700 /data
COPY --from=build /out/bin/tercio /usr/local/bin/tercio
USER 10001:10001
ENV TERCIO_DATA=/data
WORKDIR /data
VOLUME /data
CMD ["tercio", "run"]
