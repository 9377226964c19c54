# From the top of the checkout: docker build -f deploy/container/Dockerfile -t rigcast:0.1.0 .
# Each RUN is one script, so that scripts/check-release can run the same steps without an engine.

FROM debian:12-slim AS build
WORKDIR /src
COPY . .
RUN scripts/package --no-viewer

FROM debian:12-slim
RUN --mount=type=bind,from=build,source=/src,target=/src \
    /src/deploy/container/install /src/build/packages
# A number, so that Kubernetes can tell that it is not root.
USER 10001:10001
VOLUME /var/lib/rigcast
EXPOSE 7410 7411 7412
HEALTHCHECK CMD ["bash", "-c", "exec 3<>/dev/tcp/127.0.0.1/7411"]
ENTRYPOINT ["rigcast-server"]
CMD ["--listen=0.0.0.0:7410", "--health=0.0.0.0:7411", "--web=0.0.0.0:7412", \
     "--data=/var/lib/rigcast/data", "--tokens=/var/lib/rigcast/tokens", \
     "--tls-cert=/run/secrets/tls.crt", "--tls-key=/run/secrets/tls.key"]
