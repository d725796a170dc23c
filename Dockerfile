FROM python:3.11-slim AS build
RUN pip install --no-cache-dir uv
WORKDIR /source
COPY . .
ENV UV_PROJECT_ENVIRONMENT=/opt/bendomino
RUN uv sync --locked --no-default-groups --no-editable --compile-bytecode

FROM python:3.11-slim
RUN useradd --uid 10001 bendomino && install -d -o bendomino -g bendomino /data
COPY --from=build /opt/bendomino /opt/bendomino
ENV PATH=/opt/bendomino/bin:$PATH BENDOMINO_HTTP=127.0.0.1:9100
USER 10001
# With no other database set, the bot keeps bendomino.db here, and insists on a volume. There is no
# VOLUME line: each new container would get an unnamed, empty one, and start with nothing.
WORKDIR /data
CMD ["bendomino"]
